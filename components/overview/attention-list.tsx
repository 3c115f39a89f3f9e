import type { Holder } from '@/lib/database/types.ts';
import type { Attention, Overview } from '@/lib/overview/types.ts';
import type { Wire } from '../data/api.ts';
import type { Live } from '../data/use-live.ts';
import { Card } from '../ui/card.tsx';
import { useFold } from '../ui/fold.tsx';
import { Notice } from '../ui/notice.tsx';
import { Offer } from '../ui/offer.tsx';
import { useStillRows } from '../ui/use-still-rows.ts';
import { AttentionNotice } from './attention-notice.tsx';

const shownAtFirst = 5;

function keyOf(item: Wire<Attention>): string {
  const { kind, scope, name, queue, pool, host, channel, holder }: Record<string, unknown> = item;
  return JSON.stringify([kind, scope, name, queue, pool, host, channel, (holder as Holder | undefined)?.id]);
}

function Items({ items }: { items: Wire<Attention>[] }) {
  const { rows, offered, catchUp } = useStillRows(items, keyOf);
  const { shown, toggle } = useFold(rows, shownAtFirst);
  if (rows.length === 0) {
    return (
      <Notice tone="good" label="All clear">
        Nothing needs attention.
      </Notice>
    );
  }
  return (
    <div data-still>
      {offered > 0 && <Offer count={offered} onAccept={catchUp} />}
      <ul className="divide-y">
        {shown.map(({ key, item, gone }) => (
          <li
            key={key}
            title={gone ? 'No longer the case' : undefined}
            className={gone ? 'text-muted grayscale' : undefined}
          >
            <AttentionNotice item={item} />
          </li>
        ))}
      </ul>
      {toggle}
    </div>
  );
}

/** What an operator should look at first. */
export function AttentionList({ live }: { live: Live<Overview> }) {
  return (
    <Card label="Needs attention">
      {live.data ? (
        <Items items={live.data.attention} />
      ) : (
        <Notice tone={live.error ? 'bad' : 'muted'} label={live.error ? 'Unknown' : 'Checking'}>
          {live.error?.message}
        </Notice>
      )}
    </Card>
  );
}
