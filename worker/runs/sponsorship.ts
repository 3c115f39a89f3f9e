import { createHash } from 'node:crypto';
import { type Sql, underAdmissionLock } from '../../lib/db/connect.ts';
import { WeirError } from '../../lib/errors.ts';
import type { AnyJob } from '../../lib/jobs/define.ts';
import { amendSpec, type EncodedJob, readSpec } from '../../lib/jobs/enqueue-encode.ts';
import { type Hints, parseInput, resolveHints } from '../../lib/jobs/hints.ts';
import { onlyRow } from '../../lib/operations/snapshot.ts';
import { describeHold, type Shortfall, shortfallOf } from '../../lib/runs/budget.ts';
import type { Above } from '../../lib/runs/snapshot.ts';
import type { StartRow } from '../../lib/runs/start.ts';

/** A job or a run that is about to be made. `madeUp` says that its key is not the caller's own. */
interface Purchase {
  name: string;
  key: string;
  madeUp: boolean;
  cost: number;
  started: 0 | 1;
}

/** The answer of `weir.charge_run`. */
type Verdict =
  | { status: 'charged'; seq: number }
  | { status: 'void'; places: number[] }
  | { status: 'gone' | 'cancelled' }
  | {
      status: 'refused';
      step: string | null;
      items: number;
      costUnits: number;
      startedWorkflows: number;
      room: Above;
      failsOverBudget: boolean;
    };

/** The job whose handler is running. `identity` is the same each time it runs, even if it is made anew. */
export interface Spender {
  runId: string;
  jobId: number;
  identity: string;
}

/**
 * Charges a run for what one run of a handler enqueues and starts, before that exists. Each thing gets a key from
 * its content, so that a handler that runs again neither makes it again nor pays again.
 */
export class Sponsorship {
  /** Set once a limit has refused something. */
  refusal: Shortfall | undefined;
  private readonly seen = new Map<string, number>();

  constructor(
    private readonly sql: Sql,
    private readonly jobs: ReadonlyMap<string, AnyJob>,
    private readonly spender: Spender,
  ) {}

  async sponsorJobs(jobs: EncodedJob[]): Promise<EncodedJob[]> {
    const purchases: Purchase[] = [];
    for (const job of jobs) {
      const { name, cost, idempotencyKey, unprepared } = readSpec(job);
      purchases.push({
        name,
        key: idempotencyKey ?? this.keyFor(name, job.input),
        madeUp: idempotencyKey == null,
        cost: cost ?? (await this.costOf(name, job.input, unprepared)),
        started: 0,
      });
    }
    if ((await this.charge(purchases)) === undefined) return jobs;
    const { runId } = this.spender;
    return jobs.map((job, place) => amendSpec(job, { runId, idempotencyKey: purchases[place]?.key }));
  }

  async sponsorStart(row: StartRow): Promise<StartRow> {
    const key = row.key ?? this.keyFor(row.name, JSON.stringify(row.state));
    const purchase: Purchase = { name: row.name, key, madeUp: row.key === undefined, cost: 0, started: 1 };
    const parentSeq = await this.charge([purchase]);
    return parentSeq === undefined
      ? row
      : { ...row, key: purchase.key, parentId: this.spender.runId, parentSeq };
  }

  private keyFor(name: string, input: string): string {
    const content = digest([name, input]);
    const occurrence = (this.seen.get(content) ?? 0) + 1;
    this.seen.set(content, occurrence);
    return `weir:${this.spender.identity}:${content}:${occurrence}`;
  }

  /** A job that is enqueued by name costs what this worker's definition of it says. */
  private async costOf(name: string, input: string, hints: Hints | undefined): Promise<number> {
    const job = this.jobs.get(name);
    return job ? resolveHints(job, await parseInput(job, JSON.parse(input)), hints).cost : 1;
  }

  /** Gives the transition that has paid, or nothing if the run has been pruned. It may change made-up keys. */
  private async charge(purchases: Purchase[]): Promise<number | undefined> {
    const { sql } = this;
    const { runId, jobId } = this.spender;
    const charges = purchases.map(({ name, key, madeUp, cost, started }) => ({
      key: digest([started ? 'run' : 'job', name, key]),
      name,
      madeKey: madeUp ? key : undefined,
      cost,
      started,
    }));
    const { verdict } = onlyRow(
      await underAdmissionLock(
        sql,
        sql<{ verdict: Verdict }[]>`
          select weir.charge_run(${runId}, ${jobId}, ${JSON.stringify(charges)}::text::json) as verdict`,
      ),
    );
    if (verdict.status === 'charged') return verdict.seq;
    if (verdict.status === 'void') {
      // What an earlier run of the handler made has been cancelled, so it is made anew under the next key.
      for (const place of verdict.places) {
        const purchase = purchases[place] as Purchase;
        purchase.key = `weir:${digest([purchase.key])}`;
      }
      return this.charge(purchases);
    }
    if (verdict.status === 'gone') return undefined;
    if (verdict.status !== 'refused')
      throw new WeirError('conflict', `Run ${runId} is cancelled, so it starts nothing more.`);

    const { step, items, costUnits, startedWorkflows, room } = verdict;
    const { hold, fails } = shortfallOf(
      { runId, step, cause: 'handler', items, costUnits, startedWorkflows },
      (measure) => [measure === 'costUnits' ? room.costUnits : room.startedWorkflows],
    ) as Shortfall;
    this.refusal = { hold, fails: fails || verdict.failsOverBudget };
    if (!this.refusal.fails) {
      await underAdmissionLock(
        sql,
        sql`select weir.hold_run(${JSON.stringify(hold)}::text::json) from weir.lock_run(${runId})`,
      );
    }
    throw new WeirError('over_budget', describeHold(hold));
  }
}

/** 128 bits, which Postgres reads as a uuid. */
function digest(parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}
