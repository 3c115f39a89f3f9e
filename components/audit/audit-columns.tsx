import { differencesOf } from '@/lib/audit/differences.ts';
import { formatTime, none } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import type { Column } from '../ui/table.tsx';
import { EntryDialog } from './entry-dialog.tsx';
import { type Entry, fieldName, targetPath, valueText } from './values.ts';

function Target({ entry }: { entry: Entry }) {
  const href = targetPath(entry);
  const name = entry.target && (href && /^\d+$/.test(entry.target) ? `#${entry.target}` : entry.target);
  return (
    <span className="flex gap-1.5">
      <span className="text-muted">{entry.kind}</span>{' '}
      {href && name ? <NameLink href={href} name={name} /> : <bdi className="truncate">{name}</bdi>}
    </span>
  );
}

function Side({ entry, side }: { entry: Entry; side: 'before' | 'after' }) {
  const shown = differencesOf(entry).filter((difference) => difference[side] !== undefined);
  if (shown.length === 0) return <span className="text-muted">{none}</span>;
  return shown.map((difference, index) => (
    <span key={difference.field}>
      <span className="text-muted">
        {index > 0 && ', '}
        {fieldName(difference.field)}
      </span>{' '}
      <bdi>{valueText(difference[side]).slice(0, 200)}</bdi>
    </span>
  ));
}

/** The audit log's columns. Where some have no room, the change opens the whole entry. */
export const auditColumns: Column<Entry>[] = [
  {
    header: 'When',
    width: 'w-38',
    from: 'sm',
    cell: ({ at }) => (
      <time dateTime={at} className="text-muted">
        {formatTime(at, 'second')}
      </time>
    ),
  },
  {
    header: 'Who',
    width: 'w-48',
    from: 'md',
    cell: ({ actor, role }) => <bdi title={`${actor} (${role})`}>{actor}</bdi>,
  },
  {
    header: 'Change',
    cell: (entry) => (
      <>
        <EntryDialog entry={entry} />
        <p className="truncate pb-1 text-muted text-xs @2xl:hidden">
          <span className="@md:hidden">{formatTime(entry.at)} · </span>
          <bdi>{entry.actor}</bdi>
        </p>
      </>
    ),
  },
  { header: 'To', width: 'w-[17%]', from: 'lg', cell: (entry) => <Target entry={entry} /> },
  { header: 'Before', width: 'w-[13%]', from: 'xl', cell: (entry) => <Side entry={entry} side="before" /> },
  { header: 'After', width: 'w-[15%]', from: 'xl', cell: (entry) => <Side entry={entry} side="after" /> },
];
