import type { AuditEntry } from '@/lib/audit/types.ts';
import type { Wire } from '../data/api.ts';
import { jobPath, namedPath } from '../data/paths.ts';
import { formatTime, none } from '../ui/format.ts';

/** An audit entry as the screen gets it. */
export type Entry = Wire<AuditEntry>;

const collections = new Map([
  ['queue', 'queues'],
  ['group', 'groups'],
  ['pool', 'pools'],
  ['schedule', 'schedules'],
  ['workflow', 'workflows'],
  ['machine', 'machines'],
  ['batch', 'batches'],
]);

/** The screen of what an entry changed, if it has one. */
export function targetPath({ kind, target, action }: Entry): string | undefined {
  if (kind === 'alert') return '/alerts';
  if (target === null || action.endsWith('.delete')) return undefined;
  if (kind === 'job') return jobPath(target);
  const collection = collections.get(kind);
  return collection && namedPath(collection, target);
}

/** `costBudget` as `cost budget`. */
export const fieldName = (field: string): string =>
  field.replace('.', ' ').replace(/(?<=[a-z])[A-Z]/g, (big) => ` ${big.toLowerCase()}`);

/** One side of a change, in a line. */
export function valueText(value: unknown): string {
  if (value === undefined) return none;
  if (value === null) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return value.toLocaleString('en-US', { maximumFractionDigits: 20 });
  if (typeof value !== 'string') return JSON.stringify(value);
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d/.test(value) && Date.parse(value) ? formatTime(value) : value;
}
