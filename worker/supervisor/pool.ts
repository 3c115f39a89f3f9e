import { availableParallelism } from 'node:os';
import type { Config } from '../../lib/config/define.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { readConnectionRoom } from '../../lib/pools/connections.ts';
import { closePools } from '../../lib/pools/hosts.ts';
import { type PoolIdentity, type PoolLoad, queueLoads, readPoolLoad } from '../../lib/pools/load.ts';
import { planSlots, slotsNeeded } from '../../lib/pools/plan.ts';
import { resolveTuning } from '../../lib/pools/settings.ts';
import type { HostState } from '../../lib/pools/types.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { log } from '../log.ts';
import { repeat, type Stoppable } from '../repeat.ts';
import { handlersOf } from '../runner/handlers.ts';
import { leaseTiming } from '../runner/timing.ts';
import type { ChosenPool } from './choose-pools.ts';
import type { Crew } from './crew.ts';
import { Dealer } from './dealer.ts';
import { Journal } from './journal.ts';
import { RoomMaker } from './room-maker.ts';
import { Sizer } from './sizer.ts';

/** How often a pool looks at its load while it has any, and while it has none. */
const lookMs = 250;
const idleLookMs = 1000;

/** Sizes one pool on this host and shares out its slots. Each look reads, decides, acts and publishes. */
export class Pool {
  /** Something may have changed since the last look. */
  notified = false;
  private readonly handlers: string[];
  private readonly journal: Journal;
  private readonly sizer: Sizer;
  private readonly dealer: Dealer;
  private readonly roomMaker: RoomMaker;
  private readonly loop: Stoppable;
  private looking = Promise.resolve();
  private load: PoolLoad | undefined;
  private lookedAt = Number.NEGATIVE_INFINITY;
  /** Looks in a row that found nothing running and nothing that could start. */
  private idleLooks = 0;
  private failing = false;
  private closed = false;

  constructor(
    private readonly sql: Sql,
    config: Config,
    private readonly identity: PoolIdentity,
    private readonly chosen: ChosenPool,
    readonly crew: Crew,
  ) {
    this.handlers = [...handlersOf(config).keys()];
    this.journal = new Journal(sql, identity, Math.max(config.leaseMs, 3 * idleLookMs));
    this.sizer = new Sizer(chosen.config, config.systemMemory);
    this.dealer = new Dealer(crew, chosen.config.concurrency);
    this.roomMaker = new RoomMaker(crew, leaseTiming(config.leaseMs).aloneOfferMs);

    crew.on('registered', () => {
      this.notified = true;
      void this.lookInTurn();
    });
    crew.on('recycled', (pid, because) =>
      this.journal.note('recycled', `Replacing worker ${pid}. ${because}`),
    );
    crew.on('startFailed', (message, inARow) => {
      if (inARow === 1) this.journal.note('start_failed', message);
      else log.error({ pool: identity.pool, inARow }, message);
      this.notified = true;
    });
    this.loop = repeat(
      lookMs,
      () => this.lookInTurn(),
      () => {},
    );
  }

  /** Nothing is running and nothing could start, and the look before found the same. */
  get idle(): boolean {
    return this.idleLooks > 1;
  }

  /** Stops looking, so that other hosts take over this one's part of the backlog. It leaves the workers be. */
  async close(): Promise<void> {
    this.closed = true;
    await this.loop.stop();
    await this.looking;
    await closePools(this.sql, this.identity.id);
  }

  private lookInTurn(): Promise<void> {
    this.looking = this.looking.then(async () => {
      try {
        if (this.lookIsDue()) await this.look();
        this.failing = false;
      } catch (error) {
        if (!this.failing && !this.closed)
          log.warn({ pool: this.identity.pool, error }, 'Cannot read the load; the pool keeps its size');
        this.failing = true;
      }
    });
    return this.looking;
  }

  private lookIsDue(): boolean {
    const resting = this.idle && !this.failing && !this.notified;
    return !this.closed && !(resting && monotonicMs() - this.lookedAt < idleLookMs - lookMs / 2);
  }

  private async look(): Promise<void> {
    const expectChanges = this.notified || this.load?.unsynced !== false;
    this.notified = false;
    this.lookedAt = monotonicMs();
    // Only a started worker has stored its release's limits and said what it defers. Without one, jobs that cannot
    // start would pass for demand.
    const { started } = this.crew;
    const before = started.length > 0 ? this.load : undefined;
    const load = await readPoolLoad(this.sql, this.identity, this.handlers, expectChanges);
    const restartAsked = load.restarts > (this.load?.restarts ?? 0);
    this.load = load;
    const busy =
      load.holding || load.unprepared || load.unsynced || load.queues.some((queue) => queue.startable > 0);
    this.idleLooks = busy || !before ? 0 : this.idleLooks + 1;

    // Asked only when the work could call for more workers than there are.
    const wantsMore =
      load.cramped.length > 0 ||
      slotsNeeded(queueLoads(load, before)) + Number(load.unprepared) >
        this.crew.size * this.chosen.config.concurrency;
    const room = wantsMore ? await readConnectionRoom(this.sql, this.identity.id, this.crew.size) : 0;

    const state = this.decide(load, before, started.length, room);
    this.dealer.admit(started);
    if (restartAsked) {
      this.journal.note('restart', 'Replacing the workers one by one, as an operator asked.');
      this.crew.restart();
    }
    // A worker with one slot is empty whenever it claims.
    if (state.concurrency > 1) this.roomMaker.review(load.cramped, this.lookedAt);
    await this.journal.publish({
      ...state,
      restarting: this.crew.restarting,
      startError: this.crew.startError,
    });
  }

  private decide(
    load: PoolLoad,
    before: PoolLoad | undefined,
    started: number,
    connectionRoom: number,
  ): Omit<HostState, 'restarting' | 'startError'> {
    const { config, flags } = this.chosen;
    const { concurrency, memoryLimitBytes } = config;
    const cores = availableParallelism();
    const tuning = resolveTuning([load.defaults ?? config, flags, load.override], cores);
    const queues = queueLoads(load, before);
    const { why, ...sizing } = this.sizer.decide({
      tuning,
      queues,
      now: this.lookedAt,
      workers: this.crew.size,
      started,
      connectionRoom,
      largestWorkerBytes: load.largestWorkerBytes,
      unprepared: load.unprepared && before?.unprepared === true,
      cramped: before?.cramped.length ? load.cramped[0]?.name : undefined,
    });
    const plan = planSlots(tuning.strategy, sizing.size * concurrency, queues);

    this.journal.resize(sizing.size, tuning, why);
    this.dealer.follow(plan, load.running);
    this.crew.firstFor = load.cramped.map(({ name }) => name);
    this.crew.resize(sizing.size);
    const { shares, floors } = plan;
    return { ...tuning, ...sizing, concurrency, memoryLimitBytes, flags, cores, queues, shares, floors };
  }
}
