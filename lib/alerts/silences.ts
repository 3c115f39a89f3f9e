import type { Fragment } from 'postgres';
import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { expiry, typedText } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { alertKind, alertSubject, refuseSubject, rowId } from './fields.ts';
import type { Silence } from './types.ts';

/** Whether a silence covers the row `alert`. */
export function isSilenced(sql: Queryable): Fragment {
  return sql`exists (
    select from weir.alert_silences silence
    where coalesce(silence.kind = alert.kind, true) and coalesce(silence.subject = alert.subject, true)
      and coalesce(silence.until > now(), true))`;
}

/** The silences in force, the newest first. */
export async function readSilences(sql: Queryable): Promise<Silence[]> {
  return sql<
    Silence[]
  >`select * from weir.alert_silences where coalesce(until > now(), true) order by id desc`;
}

/** What a silence covers, such as `long_wait alerts about "reports"`. */
export function describeSilence({ kind, subject }: Pick<Silence, 'kind' | 'subject'>): string {
  return `${kind ?? 'all'} alerts${subject ? ` about "${subject}"` : ''}`;
}

/** Keeps alerts from being sent, for a time or until it is lifted. It replaces a silence of the same alerts. */
export const addSilence = defineOperation({
  name: 'alerts.silence',
  role: 'operator',
  input: optionsObject({
    kind: alertKind.nullish(),
    subject: alertSubject,
    all: z.boolean('must be true or false').optional(),
    until: expiry.nullish(),
    note: typedText(500).optional(),
  }),
  async run(context, { kind = null, subject = null, all = false, until = null, note }): Promise<Silence> {
    if (all === Boolean(kind || subject)) {
      throw new WeirError('invalid', 'Say what to silence: either a kind, a subject or both, or else `all`.');
    }
    refuseSubject(kind, subject);
    return context.sql.begin(async (tx) => {
      const ends =
        typeof until === 'number'
          ? tx`now() + ${until}::float8 * interval '1 millisecond'`
          : tx`${until}::timestamptz`;
      const [silence] = await tx<Silence[]>`
        with replaced as (
          delete from weir.alert_silences where (kind, subject) is not distinct from (${kind}::text, ${subject}::text))
        insert into weir.alert_silences (kind, subject, until, note, created_by)
        select ${kind}, ${subject}, ${ends}, ${note || null}, ${context.actor.name} where coalesce(${ends} > now(), true)
        returning *`;
      if (!silence)
        throw new WeirError('invalid', 'The silence would be over already. Give an `until` in the future.');
      const summary = `silenced ${describeSilence(silence)}`;
      await recordChange(tx, context, { kind: 'alert', target: kind, summary, before: null, after: silence });
      return silence;
    });
  },
});

/** Lifts a silence. Alerts that it kept back are sent if they are still open. */
export const liftSilence = defineOperation({
  name: 'alerts.unsilence',
  role: 'operator',
  input: optionsObject({ id: rowId }),
  run: (context, { id }): Promise<Silence> =>
    context.sql.begin(async (tx) => {
      const [silence] = await tx<Silence[]>`delete from weir.alert_silences where id = ${id} returning *`;
      if (!silence)
        throw new WeirError('not_found', `There is no silence ${id}. It may have lapsed or been lifted.`);
      const summary = `lifted the silence of ${describeSilence(silence)}`;
      await recordChange(tx, context, {
        kind: 'alert',
        target: silence.kind,
        summary,
        before: silence,
        after: null,
      });
      return silence;
    }),
});
