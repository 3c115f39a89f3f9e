import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { nameSchema } from '../jobs/hints.ts';
import type { Page } from '../jobs/types.ts';
import { defineOperation } from '../operations/operation.ts';
import { pageFields, pageOf } from '../operations/paging.ts';
import { inSnapshot, onlyRow } from '../operations/snapshot.ts';
import { dashboardUrl } from './announce.ts';
import { type Attempt, attempt } from './deliver.ts';
import { alertKind, rowId } from './fields.ts';
import { composeMessage } from './message.ts';
import { readAlertSettings, readAlerts, readChannels, readDeliveries } from './read.ts';
import { currentChannels } from './release.ts';
import { addSilence, liftSilence } from './silences.ts';
import { resetThreshold, setThreshold } from './thresholds.ts';
import type { Alert, Delivery } from './types.ts';

const list = defineOperation({
  name: 'alerts.list',
  role: 'viewer',
  input: optionsObject({
    state: z.enum(['open', 'resolved'], 'must be open or resolved').optional(),
    kind: alertKind.optional(),
    ...pageFields(rowId),
  }),
  run: ({ sql }, { state, kind, cursor, limit }): Promise<Page<Alert>> =>
    inSnapshot(sql, async (tx) => {
      const where = tx`and`.join(
        [
          tx`true`,
          state && (state === 'open' ? tx`resolved_at is null` : tx`resolved_at is not null`),
          kind && tx`kind = ${kind}`,
          cursor && tx`id < ${cursor}`,
        ].filter(Boolean),
      );
      return pageOf(await readAlerts(tx, where, limit + 1), limit, ({ id }) => id);
    }),
});

const get = defineOperation({
  name: 'alerts.get',
  role: 'viewer',
  input: optionsObject({ id: rowId }),
  async run({ sql }, { id }): Promise<Alert> {
    const [alert] = await readAlerts(sql, sql`id = ${id}`, 1);
    if (!alert) throw new WeirError('not_found', `There is no alert ${id}. Alerts are kept for 90 days.`);
    return alert;
  },
});

const deliveries = defineOperation({
  name: 'alerts.deliveries',
  role: 'viewer',
  input: optionsObject({ alertId: rowId.optional(), ...pageFields(rowId) }),
  async run({ sql }, { alertId, cursor, limit }): Promise<Page<Delivery>> {
    const about = alertId ? sql`alert_ids @> array[${alertId}::bigint]` : sql`true`;
    const where = cursor ? sql`${about} and id < ${cursor}` : about;
    return pageOf(await readDeliveries(sql, where, limit + 1), limit, ({ id }) => id);
  },
});

const settings = defineOperation({
  name: 'alerts.settings',
  role: 'viewer',
  input: optionsObject({}),
  run: ({ sql }) => readAlertSettings(sql),
});

/** Sends at once and waits for the answers. */
const test = defineOperation({
  name: 'alerts.test',
  role: 'operator',
  input: optionsObject({ channel: nameSchema.optional() }),
  async run(context, { channel }): Promise<Delivery[]> {
    const { sql } = context;
    const known = (await readChannels(sql)).map(({ name }) => name);
    if (known.length === 0) {
      throw new WeirError(
        'conflict',
        'No channel is set. Add one to `alerts.channels` in the config, and start `weir work` with it.',
      );
    }
    if (channel && !known.includes(channel)) {
      throw new WeirError('not_found', `There is no channel "${channel}". There is ${known.join(', ')}.`);
    }
    const names = channel ? [channel] : known;
    const { now, url } = onlyRow(
      await sql<{ now: Date; url: string | null }[]>`select now(), ${dashboardUrl(sql)} as url`,
    );
    const message = composeMessage('test', [], now, url);
    const summary = `sent a test to ${names.join(', ')}`;
    const attempts = await sql<Attempt[]>`
      with audited as (${recordChange(sql, context, { kind: 'alert', target: null, summary, before: null, after: null })})
      insert into weir.alert_deliveries as delivery (channel, event, title, alert_ids, message, attempts)
      select name, 'test', ${message.title}, '{}', ${JSON.stringify(message)}::text::json, 1
      from unnest(${names}::text[]) name
      returning id, message_id, attempts, message,
        (select secrets from ${currentChannels(sql)} channel where name = delivery.channel) as secrets`;
    await Promise.all(attempts.map((delivery) => attempt(sql, delivery)));
    const sent = await readDeliveries(
      sql,
      sql`id = any (${attempts.map(({ id }) => id)}::bigint[])`,
      names.length,
    );
    return sent.toReversed();
  },
});

/** Everything that can be done with alerts. */
export const alertOperations = {
  list,
  get,
  deliveries,
  settings,
  setThreshold,
  resetThreshold,
  silence: addSilence,
  unsilence: liftSilence,
  test,
};
