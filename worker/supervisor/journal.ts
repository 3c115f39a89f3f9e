import type { Sql } from '../../lib/db/connect.ts';
import { type NewDecision, publishPool } from '../../lib/pools/hosts.ts';
import type { PoolIdentity } from '../../lib/pools/load.ts';
import type { PoolTuning } from '../../lib/pools/settings.ts';
import type { DecisionReason, HostState } from '../../lib/pools/types.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { log } from '../log.ts';

/** A decision's reason, and the same as a sentence. */
export type Why = Pick<NewDecision, 'reason' | 'message'>;

/** Tells operators what a pool decides and how it stands. Decisions are kept until the database has them. */
export class Journal {
  private standing = { toWorkers: 0, minWorkers: 0, maxWorkers: 0 };
  private readonly unstored: NewDecision[] = [];
  private published: { json: string; at: number } | undefined;

  constructor(
    private readonly sql: Sql,
    private readonly identity: PoolIdentity,
    /** How long a published state says that the supervisor is live. */
    private readonly liveMs: number,
  ) {}

  private get refreshMs(): number {
    return Math.min(this.liveMs / 4, 5000);
  }

  /** Takes in a look's size and bounds, and notes a decision if there is one to note. */
  resize(size: number, { minWorkers, maxWorkers }: PoolTuning, why: Why | null): void {
    const before = this.standing;
    this.standing = { toWorkers: size, minWorkers, maxWorkers };
    if (before.toWorkers === 0) this.note('started', 'The supervisor started.', 0);
    else if (why) this.note(why.reason, why.message, before.toWorkers);
    else if (minWorkers !== before.minWorkers || maxWorkers !== before.maxWorkers)
      this.note('bounds', `The bounds are now ${minWorkers} to ${maxWorkers}.`);
  }

  note(reason: DecisionReason, message: string, fromWorkers = this.standing.toWorkers): void {
    const fields = { pool: this.identity.pool, reason, workers: this.standing.toWorkers };
    log[reason === 'start_failed' ? 'error' : 'info'](fields, message);
    this.unstored.push({ ...this.standing, fromWorkers, reason, message });
  }

  /** Stores the state and the decisions, if there is news or the last state is getting old. */
  async publish(state: HostState): Promise<void> {
    // Free memory is no news: on a shared host it changes at every look.
    const json = JSON.stringify({ ...state, freeMemoryBytes: null });
    const [at, last] = [monotonicMs(), this.published];
    if (json === last?.json && this.unstored.length === 0 && at - last.at < this.refreshMs) return;
    const decisions = [...this.unstored];
    const { opened } = await publishPool(this.sql, this.identity, state, decisions, this.liveMs);
    this.unstored.splice(0, decisions.length);
    this.published = { json, at };
    // Maintenance has closed the record meanwhile, so the history says that the pool has no workers.
    if (opened && last) this.note('started', 'The supervisor is back after going silent.', 0);
  }
}
