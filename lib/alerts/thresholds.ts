import { recordChange } from '../audit/record.ts';
import { optionsObject, validate } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { typedNumber } from '../operations/fields.ts';
import { defineOperation, type OperationContext } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { thresholdSchema } from './config.ts';
import { describeThreshold } from './describe.ts';
import { alertKind, alertSubject, refuseSubject, thresholdValue } from './fields.ts';
import { type AlertKind, alertKinds, alertRules } from './kinds.ts';
import type { Threshold } from './types.ts';

/** The thresholds in force: an operator's for the subject, then for the kind, then the config's, then Weir's. */
export interface Thresholds {
  of(kind: AlertKind, subject?: string): number;
  get(kind: AlertKind, subject: string | null): Threshold;
  /** Each kind's, followed by those of its subjects that have their own. */
  list(): Threshold[];
}

interface Stored {
  configured: Partial<Record<AlertKind, number>> | null;
  rows: { kind: AlertKind; subject: string; value: number | null; version: number }[] | null;
}

/** Reads every threshold. */
export async function readThresholds(sql: Queryable): Promise<Thresholds> {
  const { configured, rows } = onlyRow(
    await sql<Stored[]>`
      select (select settings -> 'alerts' -> 'thresholds' from weir.releases where current) as configured,
        (select json_agg(own order by subject) from weir.alert_thresholds own) as rows`,
  );
  const rowOf = new Map(rows?.map((row) => [`${row.kind}:${row.subject}`, row]));
  const get = (kind: AlertKind, subject: string | null): Threshold => {
    const { value = null, version = 0 } = rowOf.get(`${kind}:${subject ?? ''}`) ?? {};
    const { unit, threshold } = alertRules[kind];
    const fallback = subject ? get(kind, null).value : (configured?.[kind] ?? threshold);
    return {
      kind,
      subject,
      unit,
      value: value ?? fallback,
      default: fallback,
      overridden: value !== null,
      version,
    };
  };
  const subjectsOf = (kind: AlertKind) =>
    rows?.filter((row) => row.kind === kind && row.subject && row.value !== null).map((row) => row.subject) ??
    [];
  return {
    get,
    of: (kind, subject) => get(kind, subject ?? null).value,
    list: () =>
      alertKinds.flatMap((kind) => [null, ...subjectsOf(kind)].map((subject) => get(kind, subject))),
  };
}

const target = { kind: alertKind, subject: alertSubject, ifVersion: typedNumber(0, 2 ** 31 - 1).optional() };

/** Overrides the config's threshold for a kind of alert, or for one subject of it. */
export const setThreshold = defineOperation({
  name: 'alerts.setThreshold',
  role: 'operator',
  input: optionsObject({ ...target, value: thresholdValue }),
  run: (context, { value, ...edit }) =>
    store(context, edit, validate(thresholdSchema(edit.kind), value, `The threshold of ${edit.kind}`)),
});

/** Drops an operator's threshold. */
export const resetThreshold = defineOperation({
  name: 'alerts.resetThreshold',
  role: 'operator',
  input: optionsObject(target),
  run: (context, edit) => store(context, edit, null),
});

interface Edit {
  kind: AlertKind;
  subject?: string | null;
  ifVersion?: number;
}

async function store(context: OperationContext, edit: Edit, value: number | null): Promise<Threshold> {
  const { kind, subject = null, ifVersion } = edit;
  refuseSubject(kind, subject);
  return context.sql.begin(async (tx) => {
    // This locks the row, new or not, before the old value is read.
    await tx`
      insert into weir.alert_thresholds as own (kind, subject, version) values (${kind}, ${subject ?? ''}, 0)
      on conflict (kind, subject) do update set version = own.version`;
    const before = (await readThresholds(tx)).get(kind, subject);
    if (ifVersion !== undefined && ifVersion !== before.version) {
      throw new WeirError(
        'conflict',
        `Someone has changed this threshold since version ${ifVersion}; it is now ${describeThreshold(before)}. Look again, then repeat your edit.`,
      );
    }
    if (value === (before.overridden ? before.value : null)) return before;
    await tx`
      update weir.alert_thresholds set value = ${value}, version = version + 1
      where kind = ${kind} and subject = ${subject ?? ''}`;
    const after = (await readThresholds(tx)).get(kind, subject);
    await recordChange(tx, context, {
      kind: 'alert',
      target: kind,
      summary: `threshold${subject ? ` for ${subject}` : ''} ${describeThreshold(before)} → ${describeThreshold(after)}`,
      before: { subject, threshold: before.value },
      after: { subject, threshold: after.value },
    });
    return after;
  });
}
