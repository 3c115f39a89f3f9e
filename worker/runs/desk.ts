import type { WorkerClient } from '../../lib/client/index.ts';
import type { Config } from '../../lib/config/define.ts';
import type { Sql } from '../../lib/db/connect.ts';
import type { AnyJob, JobContext } from '../../lib/jobs/define.ts';
import { PermanentError, Snooze } from '../../lib/jobs/signals.ts';
import { describeHold } from '../../lib/runs/budget.ts';
import { allJobs } from '../../lib/runs/catalogue.ts';
import { decide } from '../../lib/runs/decide.ts';
import { advanceName, compensationName } from '../../lib/runs/definition.ts';
import { type EncodedMove, encodeMove, type Move } from '../../lib/runs/move.ts';
import { isCancelled, isOver, type Snapshot } from '../../lib/runs/snapshot.ts';
import { type State, stateAfter } from '../../lib/runs/state.ts';
import type { Undoing } from '../../lib/runs/unwind.ts';
import { type BranchInput, subjectOf, type Work } from '../../lib/runs/work.ts';
import { log } from '../log.ts';
import type { HeldJob } from '../runner/held-job.ts';
import { createLoader, type Depth, type LoadRun } from './loader.ts';
import { type LogicFor, logicsOf } from './logics.ts';
import { SharedStates } from './shared-states.ts';
import { Sponsorship } from './sponsorship.ts';

/** What a job of a run came to: its handler's value, and how to report it once that is known to be storable. */
export interface Performed {
  value: unknown;
  report?(result: string): Promise<EncodedMove> | EncodedMove;
}

/** The job's run has gone on, or ended, without it. */
export class Obsolete extends Error {}

type Role = { logicFor: LogicFor } & ({ as: 'advance' } | { as: 'branch' | 'compensation'; work: Work });

/** Runs the jobs that belong to a run: its steps, compensations and moves, and whatever its handlers enqueued. */
export class RunDesk {
  private readonly roles = new Map<string, Role>();
  private readonly jobs: Map<string, AnyJob>;
  private readonly states = new SharedStates();
  private readonly load: LoadRun;

  constructor(
    private readonly sql: Sql,
    private readonly weir: WorkerClient,
    config: Config,
  ) {
    this.load = createLoader(sql);
    this.jobs = new Map(allJobs(config).map((job) => [job.name, job]));
    for (const definition of [...config.workflows, ...config.machines]) {
      const logicFor = logicsOf(sql, definition, config.workflows);
      this.roles.set(advanceName(definition.name), { as: 'advance', logicFor });
      for (const work of definition.works) {
        this.roles.set(work.job.name, { as: 'branch', logicFor, work });
        this.roles.set(compensationName(work.job.name), { as: 'compensation', logicFor, work });
      }
    }
  }

  async perform(held: HeldJob, runId: string, input: unknown, ctx: JobContext): Promise<Performed> {
    const { job } = held.handler;
    const role = this.roles.get(job.name);
    if (role?.as === 'advance') return this.advance(held, runId, role.logicFor);
    // A rate limit counts from when the user's code is called, which is after the run has been read.
    held.checking = true;
    if (!role) {
      const payer = await this.read(held, runId, 'place');
      if (payer && isCancelled(payer)) throw new Obsolete();
      clearToStart(held, payer);
      return { value: await this.sponsored(held, runId, ctx, () => job.run(input, ctx)) };
    }

    const { work, logicFor } = role;
    const { seq, item, value } = input as BranchInput;
    const key = `${runId}:${seq}`;
    held.identity = `run:${key}:${item}`;
    const shared = this.states.get(key);
    const run = await this.read(held, runId, shared || role.as === 'compensation' ? 'place' : 'state');
    const current =
      run?.seq === seq && !isOver(run.phase) && (run.ending === null || role.as === 'compensation');
    if (!current) throw new Obsolete();
    const mover = { job: held.id, run: runId, root: run.rootId };
    const stateOf = (make: () => State) => (work.perItem ? (shared ?? this.states.share(key, make)) : make());

    if (role.as === 'compensation') {
      const undoing = value as Undoing;
      const before = shared ?? (await patiently(stateAfter(this.sql, runId, undoing.seq)));
      const subject = subjectOf(
        work,
        stateOf(() =>
          undoing.merged || work.perItem ? before : { ...before, ...(undoing.result as State) },
        ),
        undoing.item,
      );
      clearToStart(held);
      const undone = await work.compensate?.(
        ...subject,
        Object.assign(ctx, { runId, result: undoing.result }),
      );
      return { value: undone, report: () => encodeMove(mover) };
    }

    const subject = subjectOf(
      work,
      stateOf(() => JSON.parse(run.state)),
      value,
    );
    Object.assign(
      ctx,
      { runId },
      work.perItem && { index: item },
      run.kind === 'machine' && { event: value },
    );
    clearToStart(held, run);
    return {
      value: await this.sponsored(held, runId, ctx, () => work.run(...subject, ctx)),
      report: async (result) =>
        encodeMove(mover, work.solo ? await moveAfter(logicFor, run, result) : undefined),
    };
  }

  private async advance(held: HeldJob, runId: string, logicFor: LogicFor): Promise<Performed> {
    let run = await this.read(held, runId, 'inbox');
    if (!run) return { value: null };
    const rewind = run.inbox?.events?.some(({ kind }) => kind === 'retry') && run.position?.rewind;
    if (rewind) {
      const stateBefore = await patiently(stateAfter(this.sql, runId, rewind.seq - 1));
      run = { ...run, inbox: { ...run.inbox, stateBefore } };
    }
    const move = await decide(await patiently(logicFor(run.outlineId)), run);
    const mover = { job: held.id, run: runId, root: run.rootId };
    return { value: null, report: () => encodeMove(mover, move) };
  }

  /** The job's run: as it came with the claim, if that says enough. */
  private read({ run }: HeldJob, runId: string, depth: Depth): Promise<Snapshot | undefined> | Snapshot {
    const enough =
      run && (depth === 'place' || (run.state !== null && (depth === 'state' || run.inboxEmpty)));
    return enough ? run : patiently(this.load(runId, depth));
  }

  /** Calls a handler whose `ctx.weir` spends the run's budget. */
  private async sponsored(held: HeldJob, runId: string, ctx: JobContext, handler: () => unknown) {
    let sponsorship: Sponsorship | undefined;
    let weir: JobContext['weir'] | undefined;
    Object.defineProperty(ctx, 'weir', {
      enumerable: true,
      get: () => {
        sponsorship ??= new Sponsorship(this.sql, this.jobs, {
          runId,
          jobId: held.id,
          identity: held.identity ?? String(held.id),
        });
        weir ??= this.weir.sponsoredBy(sponsorship);
        return weir;
      },
    });
    try {
      return await handler();
    } catch (thrown) {
      const refusal = sponsorship?.refusal;
      if (!refusal) throw thrown;
      // The job is parked while its run is held, and so runs again, free, when the limit is raised.
      throw refusal.fails ? new PermanentError(describeHold(refusal.hold)) : new Snooze('1s');
    }
  }
}

/** The last check before the user's code, since much may have happened while the job waited or its run was read. */
function clearToStart(held: HeldJob, run?: Snapshot): void {
  if (held.aborted) throw held.aborted.reason;
  // The job is parked as it is settled, until the run is resumed.
  if (run?.paused) throw new Snooze(0);
  held.checking = false;
}

/** The move that follows a transition's only job. If this is not made, a job of its own makes it later. */
async function moveAfter(logicFor: LogicFor, run: Snapshot, result: string): Promise<Move | undefined> {
  const logic = await Promise.resolve(logicFor(run.outlineId)).catch(() => undefined);
  const inbox = { results: [{ label: null, value: JSON.parse(result) }] };
  const move = logic && (await decide(logic, { ...run, done: run.needed, inbox }));
  // The run was read before the handler ran, so a limit is judged again on what has been spent since.
  return move?.effects.hold || move?.row.error?.name === 'OverBudget' ? undefined : move;
}

/** A database that cannot be read is no fault of the job's, and costs it no attempt. */
async function patiently<Value>(reading: Value | Promise<Value>): Promise<Value> {
  try {
    return await reading;
  } catch (error) {
    log.warn({ error }, 'Could not read a run; its job waits and tries again');
    throw new Snooze('1s');
  }
}
