import { differencesOf } from '@/lib/audit/differences.ts';
import { blank } from '../ui/blank.tsx';
import { formatTime } from '../ui/format.ts';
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

const sides = ({ before, after }: { before?: unknown; after?: unknown }): number =>
  Number(before !== undefined) + Number(after !== undefined);

/** One field that changed, with both its values if any has, and how many more did. */
function Values({ entry }: { entry: Entry }) {
  const [first, ...more] = differencesOf(entry).toSorted((a, b) => sides(b) - sides(a));
  if (!first) return blank;
  const [from, to] = [first.before, first.after]
    .filter((value) => value !== undefined)
    .map((value) => valueText(value).slice(0, 200));
  return (
    <span className="flex gap-1.5">
      <span className="truncate">
        <span className="text-muted">
          {fieldName(first.field)}
          {first.after === undefined && ' was'}
        </span>{' '}
        <bdi>{from}</bdi>
        {to !== undefined && <span className="text-muted"> → </span>}
        <bdi>{to}</bdi>
      </span>
      {more.length > 0 && <span className="text-muted"> +{more.length}</span>}
    </span>
  );
}

/** The audit log's columns. Where some have no room, the change opens the whole entry. */
export const auditColumns: Column<Entry>[] = [
  {
    header: 'Change',
    cell: (entry) => (
      <>
        <EntryDialog entry={entry} />
        <p className="truncate pb-1 text-muted text-xs @2xl:hidden">
          {formatTime(entry.at)} · <bdi>{entry.actor}</bdi>
        </p>
      </>
    ),
  },
  { header: 'Subject', width: 'w-[19%]', from: 'xl', cell: (entry) => <Target entry={entry} /> },
  { header: 'Before and after', width: 'w-[22%]', from: 'lg', cell: (entry) => <Values entry={entry} /> },
  {
    header: 'Who',
    width: 'w-48',
    from: 'md',
    cell: ({ actor, role }) => <bdi title={`${actor} (${role})`}>{actor}</bdi>,
  },
  {
    header: 'When',
    width: 'w-36',
    from: 'md',
    align: 'end',
    cell: ({ at }) => (
      <time dateTime={at} className="text-muted">
        {formatTime(at, 'second')}
      </time>
    ),
  },
];
