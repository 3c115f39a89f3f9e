import { differencesOf } from '@/lib/audit/differences.ts';
import { auditPath } from '../data/paths.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { formatTime } from '../ui/format.ts';
import { JsonView } from '../ui/json-view.tsx';
import { type Entry, fieldName, targetPath, valueText } from './values.ts';

function Value({ value }: { value: unknown }) {
  if (typeof value !== 'object' || value === null) return <bdi>{valueText(value)}</bdi>;
  return (
    <div className="-my-3.5 -mr-4 -ml-3">
      <JsonView value={value} />
    </div>
  );
}

function Differences({ entry }: { entry: Entry }) {
  const differences = differencesOf(entry);
  if (differences.length === 0)
    return <p className="px-5 py-4 text-muted">This change has no values to show.</p>;
  return (
    <div className="px-5 py-3">
      <table aria-label="Values" className="wrap-anywhere w-full table-fixed text-left tabular-nums">
        <thead className="text-muted text-xs">
          <tr className="h-8 *:font-medium">
            <th scope="col">Field</th>
            <th scope="col">Before</th>
            <th scope="col">After</th>
          </tr>
        </thead>
        <tbody>
          {differences.map(({ field, before, after }) => (
            <tr key={field} className="border-t align-top *:py-2 *:pr-3">
              <th scope="row" className="font-normal text-muted first-letter:uppercase">
                {fieldName(field)}
              </th>
              <td>
                <Value value={before} />
              </td>
              <td className="font-medium">
                <Value value={after} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** An entry's summary, which opens the entry in full. */
export function EntryDialog({ entry }: { entry: Entry }) {
  const { summary, actor, role, at, action, kind, target } = entry;
  const href = targetPath(entry);
  return (
    <Dialog
      trigger={
        <button
          type="button"
          title={summary}
          className="block max-w-full truncate rounded-sm py-0.5 text-left font-medium decoration-line-strong underline-offset-4 -outline-offset-2 hover:underline"
        >
          {summary}
        </button>
      }
      title={summary}
      description={
        <>
          By <bdi className="text-ink">{actor}</bdi>, as {role}, at {formatTime(at, 'second')} ({action}).
        </>
      }
    >
      {(close) => (
        <>
          <Differences entry={entry} />
          {target !== null && (
            <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3">
              <ButtonLink href={auditPath({ kind, target })} onClick={close}>
                All changes to this {kind}
              </ButtonLink>
              {href && <ButtonLink href={href}>Open the {kind}</ButtonLink>}
            </div>
          )}
        </>
      )}
    </Dialog>
  );
}
