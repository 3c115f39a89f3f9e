import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { nameSchema as name } from '../jobs/hints.ts';
import type { Page } from '../jobs/types.ts';
import { digits } from '../operations/fields.ts';
import { defineOperation, type OperationContext } from '../operations/operation.ts';
import { pageFields, pageOf } from '../operations/paging.ts';
import { inSnapshot, onlyRow } from '../operations/snapshot.ts';
import { endOf } from '../settings/edit.ts';
import { annotation } from '../settings/override.ts';
import { readSchedule, readSchedules, readTicks } from './read.ts';
import type { ScheduleStatus, Tick } from './types.ts';

/** `run` waits about two seconds for a worker, so that it can usually name the job. */
const waitsForWorkerMs = [20, 40, 80, 160, 300, 500, 900];

const pauseOf = ({ paused, pausedUntil, pauseNote }: ScheduleStatus) => ({ paused, pausedUntil, pauseNote });

/** Changes a schedule's pause together with its audit entry. A change of nothing leaves no trace. */
function changePause(
  context: OperationContext,
  name: string,
  change: (tx: Queryable, now: Date) => Promise<unknown>,
): Promise<ScheduleStatus> {
  return context.sql.begin(async (tx) => {
    await tx`select from weir.schedules where name = ${name} for no key update`;
    const before = pauseOf(await readSchedule(tx, name));
    await change(tx, onlyRow(await tx<{ now: Date }[]>`select now()`).now);
    const status = await readSchedule(tx, name);
    const after = pauseOf(status);
    if (isDeepStrictEqual(before, after)) return status;
    const what = before.paused === after.paused ? 'pause changed' : after.paused ? 'paused' : 'resumed';
    await recordChange(tx, context, {
      kind: 'schedule',
      target: name,
      summary: `${name} ${what}`,
      before,
      after,
    });
    return status;
  });
}

/** Asks for a run, and gives its entry's id. While one request waits for a worker, another joins it. */
function request(context: OperationContext, name: string): Promise<string> {
  return context.sql.begin(async (tx) => {
    await readSchedule(tx, name);
    const { id, created } = onlyRow(
      await tx<{ id: string; created: boolean }[]>`
        insert into weir.schedule_ticks as tick (schedule, scheduled_for, outcome, requested_by)
        values (${name}, now(), 'requested', ${context.actor.name})
        on conflict (schedule) where outcome = 'requested' do update set outcome = tick.outcome
        returning id, scheduled_for = now() as created, pg_notify('weir', 'schedules')`,
    );
    const summary = `${name} run by hand`;
    if (created)
      await recordChange(tx, context, { kind: 'schedule', target: name, summary, before: null, after: null });
    return id;
  });
}

/** The operations on schedules. */
export const scheduleOperations = {
  list: defineOperation({
    name: 'schedules.list',
    role: 'viewer',
    input: optionsObject(pageFields(z.strictObject({ name }))),
    run: ({ sql }, { cursor, limit }): Promise<Page<ScheduleStatus>> =>
      inSnapshot(sql, async (tx) => {
        const statuses = await readSchedules(tx, tx`name > ${cursor?.name ?? ''}`, limit + 1);
        return pageOf(statuses, limit, ({ name }) => ({ name }));
      }),
  }),

  get: defineOperation({
    name: 'schedules.get',
    role: 'viewer',
    input: optionsObject({ name }),
    run: ({ sql }, { name }): Promise<ScheduleStatus> => inSnapshot(sql, (tx) => readSchedule(tx, name)),
  }),

  history: defineOperation({
    name: 'schedules.history',
    role: 'viewer',
    input: optionsObject({ name, ...pageFields(z.strictObject({ id: digits })) }),
    run: ({ sql }, { name, cursor, limit }): Promise<Page<Tick>> =>
      inSnapshot(sql, async (tx) => {
        const where = tx`schedule = ${name} ${cursor ? tx`and id < ${cursor.id}` : tx``}`;
        const ticks = await readTicks(tx, where, limit + 1);
        // An empty history must not hide a mistyped name.
        if (ticks.length === 0) await readSchedule(tx, name);
        return pageOf(ticks, limit, ({ id }) => ({ id }));
      }),
  }),

  pause: defineOperation({
    name: 'schedules.pause',
    role: 'operator',
    input: optionsObject({ name, ...annotation }),
    run: (context, { name, until, note }) =>
      changePause(
        context,
        name,
        (tx, now) => tx`
          update weir.schedules set paused = true, paused_until = ${endOf(until, now)}, pause_note = ${note || null}
          where name = ${name}`,
      ),
  }),

  resume: defineOperation({
    name: 'schedules.resume',
    role: 'operator',
    input: optionsObject({ name }),
    run: (context, { name }) =>
      changePause(
        context,
        name,
        (tx) =>
          tx`update weir.schedules set paused_until = least(paused_until, now()) where name = ${name} and paused`,
      ),
  }),

  run: defineOperation({
    name: 'schedules.run',
    role: 'operator',
    input: optionsObject({ name }),
    async run(context, { name }): Promise<Tick> {
      const { sql } = context;
      const id = await request(context, name);
      const read = async () => onlyRow(await readTicks(sql, sql`id = ${id}`, 1));
      const { count: workers } = await sql`select from weir.live_workers limit 1`;
      for (const waitMs of workers > 0 ? waitsForWorkerMs : []) {
        await sleep(waitMs);
        const tick = await read();
        if (tick.outcome !== 'requested') return tick;
      }
      return read();
    },
  }),
};
