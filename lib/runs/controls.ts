import type { Fragment } from 'postgres';
import type { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import { type Sql, underAdmissionLock } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { defineOperation, type OperationContext } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { figure } from '../operations/wording.ts';
import { describeHold, leastLimit } from './budget.ts';
import { readRun } from './read/detail.ts';
import { runId } from './read/summary.ts';
import type { RunDetail } from './read/types.ts';
import { limitFields } from './terms.ts';
import { type LimitName, limitOf, type Measure, type RunKind } from './types.ts';

type NewLimits = z.output<z.ZodObject<typeof limitFields>>;

interface Control {
  /** For the audit log, such as `paused`. */
  done: string;
  /** SQL that makes the change if the run allows it, and says whether it did. */
  change: Fragment;
  /** Why it did not, given the run as it is afterwards. */
  refusal(run: RunDetail): string;
  before?: object;
  after?: object;
}

/** Pausing, resuming, retrying and cancelling a run. Each gives the run as it is afterwards. */
export function runControls<Kind extends RunKind>(kind: Kind) {
  async function control(context: OperationContext, id: string, plan: (run: RunDetail) => Control) {
    const { sql, actor } = context;
    const run = await readRun(sql, actor, kind, id);
    const { done, change, refusal, before, after = null } = plan(run);
    const entry = recordChange(sql, context, {
      kind,
      target: id,
      summary: `${run.name} ${id} ${done}`,
      before: { status: run.status, ...before },
      after,
      source: sql`from changed where made`,
    });
    // One statement, because workers wait for a run's lock and a frozen client must not hold it.
    const statement = sql<{ made: boolean }[]>`
      with changed as materialized (select ${change} as made), entry as (${entry}) select made from changed`;
    const { made } = onlyRow(await underAdmissionLock(sql, statement));
    const now = await readRun(sql, actor, kind, id);
    if (!made) throw new WeirError('conflict', refusal(now));
    return now;
  }

  const simple = (verb: string, plan: (sql: Sql, id: string) => Control) =>
    defineOperation({
      name: `${kind}s.${verb}`,
      role: 'operator',
      input: optionsObject({ id: runId }),
      run: (context, { id }) => control(context, id, () => plan(context.sql, id)),
    });

  return {
    pause: simple('pause', (sql, id) => ({
      done: 'paused',
      change: sql`weir.pause_run(${id})`,
      refusal: (run) => `${standing(run)}, so it cannot be paused.`,
    })),
    cancel: simple('cancel', (sql, id) => ({
      done: 'cancelled',
      change: sql`(select weir.cancel_runs(array[id]) > 0 from weir.lock_run(${id}))`,
      refusal: (run) => `${standing(run)}, and so are all that it started. There is nothing left to cancel.`,
    })),
    retry: simple('retry', (sql, id) => ({
      done: 'retried',
      change: sql`(
        select case when (weir.room_above(parent_id) ->> 'cancelled')::boolean and position ->> 'unwinding' is null
          then false
          else weir.revive_runs(array[id]) > 0 end
        from weir.lock_run(${id})
      )`,
      refusal: (run) =>
        run.status === 'failed' || run.status === 'cancelled'
          ? `Run ${id} cannot go on: it has reached a final state, or a run above it is cancelled or being undone. If so, retry that one once it has ended.`
          : `${standing(run)}. Only a failed or cancelled run can be retried.`,
    })),
    resume: defineOperation({
      name: `${kind}s.resume`,
      role: 'operator',
      input: optionsObject({ id: runId, ...limitFields }),
      run: (context, { id, ...limits }) =>
        control(context, id, (run) => resumption(context.sql, run, limits)),
    }),
  };
}

function resumption(sql: Sql, run: RunDetail, limits: NewLimits): Control {
  const given = (Object.entries(limitOf) as [Measure, LimitName][]).filter(
    ([, name]) => limits[name] !== undefined,
  );
  const { hold, id } = run;
  if (hold && hold.ownerId !== id && limits[hold.limit] !== undefined) {
    throw new WeirError(
      'conflict',
      `The limit that holds run ${id} is run ${hold.ownerId}'s. Raise ${hold.limit} on that run.`,
    );
  }
  const old = (measure: Measure) => run.budget[measure].limit;
  const changes = given.map(
    ([measure, name]) =>
      `${name} ${old(measure)?.toLocaleString('en') ?? 'none'} → ${figure(limits[name] as number)}`,
  );
  return {
    done: ['resumed', ...changes].join(', '),
    change: sql`weir.resume_run(${id}, ${JSON.stringify(limits)}::text::json)`,
    before: Object.fromEntries(given.map(([measure, name]) => [name, old(measure)])),
    after: limits,
    refusal(now) {
      const [measure, name] =
        given.find(([measure, name]) => (limits[name] as number) < now.budget[measure].used) ?? [];
      if (measure)
        return `${name} cannot be below the ${figure(now.budget[measure].used)} that run ${id} has used.`;
      if (!now.hold) return `${standing(now)}, so there is nothing to resume.`;
      const { limit, ownerId } = now.hold;
      return `${describeHold(now.hold, id)} Resume run ${ownerId} with ${limit} of ${figure(leastLimit(now.hold))} or more.`;
    },
  };
}

function standing({ id, status, ending }: RunDetail): string {
  return `Run ${id} is ${ending ? 'ending' : status.replace('_', ' ')}`;
}
