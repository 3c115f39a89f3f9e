import { isDeepStrictEqual } from 'node:util';
import { recordChange } from '../audit/record.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import type { OperationContext } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { figure } from '../operations/wording.ts';

/** The part of a settings row that operators control, with whatever has expired left out. */
export interface Controls<Values> {
  paused: boolean;
  pausedUntil: Date | null;
  pauseNote: string | null;
  override: Partial<Values>;
  overrideUntil: Date | null;
  overrideNote: string | null;
}

/** Controls that do not pause. */
export const notPaused = { paused: false, pausedUntil: null, pauseNote: null };

/** Controls that override nothing. */
export const notOverridden = { override: {}, overrideUntil: null, overrideNote: null };

/** Values as the audit log shows them. */
type Shown<Values> = Record<keyof Values, number | string | null>;

/** What an operator can override on queues, on groups or on pools. */
export interface Tunable<Values> {
  scope: 'queue' | 'group' | 'pool';
  /** What the audit log calls each value. */
  labels: Record<keyof Values, string>;
  inForce(tx: Queryable, name: string): Promise<Shown<Values>>;
}

/** One operator's edit of one settings row. */
export interface Edit<Values> {
  name: string;
  ifVersion?: number;
  /** What to change, given the controls in force and the database's time. */
  decide(
    current: Controls<Values>,
    now: Date,
    tx: Queryable,
  ): Partial<Controls<Values>> | Promise<Partial<Controls<Values>>>;
}

/** Applies an edit together with its audit entry. An edit that changes nothing leaves no trace. */
export async function editControls<Values extends object>(
  context: OperationContext,
  { scope, labels, inForce }: Tunable<Values>,
  edit: Edit<Values>,
): Promise<void> {
  const { name, ifVersion } = edit;
  await context.sql.begin(async (tx) => {
    const { now, version, controls } = await lockControls<Values>(tx, scope, name);
    if (ifVersion !== undefined && ifVersion !== version) throw await conflict(tx, scope, edit, version);
    const next = { ...controls, ...(await edit.decide(controls, now, tx)) };
    if (isDeepStrictEqual(next, controls)) return tx.rollback();

    const before = { ...(await inForce(tx, name)), ...controls };
    await tx`
      update weir.settings set
        paused = ${next.paused}, paused_until = ${next.pausedUntil}, pause_note = ${next.pauseNote},
        override = ${JSON.stringify(next.override)}::text::jsonb, override_until = ${next.overrideUntil},
        override_note = ${next.overrideNote}, version = version + 1
      where scope = ${scope} and name = ${name}`;
    const after = { ...(await inForce(tx, name)), ...next };
    const summary = `${name} ${describe<Values>(labels, before, after)}`;
    await recordChange(tx, context, { kind: scope, target: name, summary, before, after });
  });
}

/** When a pause or override ends, given as a date or as milliseconds from `now`. */
export function endOf(until: Date | number | null | undefined, now: Date): Date | null {
  if (until === null || until === undefined) return null;
  const end = typeof until === 'number' ? new Date(now.getTime() + until) : until;
  if (end > now) return end;
  const message = `until must be in the future; got ${end.toISOString()}, and the database's time is ${now.toISOString()}.`;
  throw new WeirError('invalid', message);
}

async function lockControls<Values>(tx: Queryable, scope: string, name: string) {
  // A frozen caller must not keep the row from other operators.
  await tx`set local idle_in_transaction_session_timeout = '10s'`;
  const { now, version, ...stored } = onlyRow(
    await tx<(Controls<Values> & { now: Date; version: number })[]>`
      insert into weir.settings as s (scope, name) values (${scope}, ${name})
      on conflict (scope, name) do update set version = s.version
      returning now(), version, paused, paused_until, pause_note, override, override_until, override_note`,
  );
  const expired = (end: Date | null) => end !== null && end <= now;
  const controls: Controls<Values> = {
    ...stored,
    ...(expired(stored.pausedUntil) && notPaused),
    ...(expired(stored.overrideUntil) && notOverridden),
  };
  return { now, version, controls };
}

async function conflict(
  tx: Queryable,
  scope: string,
  { name, ifVersion }: Pick<Edit<unknown>, 'name' | 'ifVersion'>,
  version: number,
): Promise<WeirError> {
  const [last] = await tx<{ actor: string; summary: string }[]>`
    select actor, summary from weir.audit where kind = ${scope} and target = ${name} order by at desc limit 1`;
  const lastChange = last ? ` The last change was by ${last.actor}: ${last.summary}.` : '';
  return new WeirError(
    'conflict',
    `The ${scope} "${name}" is at version ${version}, not ${ifVersion}, so nothing was changed.${lastChange} Read it again, then repeat your edit.`,
  );
}

function describe<Values>(
  labels: Tunable<Values>['labels'],
  before: Shown<Values> & Controls<Values>,
  after: Shown<Values> & Controls<Values>,
): string {
  if (before.paused !== after.paused) return after.paused ? 'paused' : 'resumed';
  const shown = (value: unknown) => (typeof value === 'number' ? figure(value) : (value ?? 'none'));
  const changes = (Object.keys(labels) as (keyof Values)[])
    .filter((field) => before[field] !== after[field])
    .map((field) => `${labels[field]} ${shown(before[field])} → ${shown(after[field])}`);
  if (changes.length > 0) return changes.join(', ');
  const samePause = isDeepStrictEqual(
    [before.pausedUntil, before.pauseNote],
    [after.pausedUntil, after.pauseNote],
  );
  if (!samePause) return 'pause changed';
  return Object.keys(after.override).length > 0 ? 'override changed' : 'override reset';
}
