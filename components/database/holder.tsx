import type { Holder } from '@/lib/database/types.ts';
import { nameHolder } from '@/lib/database/wording.ts';
import { formatDuration } from '../ui/format.ts';

/** Who holds an old transaction, and why that matters. */
export function HolderSentence({ holder }: { holder: Holder }) {
  return (
    <>
      <b>
        <bdi>{nameHolder(holder)}</bdi>
      </b>{' '}
      has held a transaction open for {holder.ageMs === null ? 'a long time' : formatDuration(holder.ageMs)}.{' '}
      <span className="text-muted">
        {holder.horizon ? 'Dead rows pile up until it ends.' : 'It keeps its locks until it ends.'}
      </span>
    </>
  );
}
