import type { Config } from '../../lib/config/define.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { reserveConnections } from '../../lib/pools/connections.ts';
import { closePools } from '../../lib/pools/hosts.ts';
import { type PoolIdentity, type PoolLoad, queueLoads, readPoolLoad } from '../../lib/pools/load.ts';
import { planSlots } from '../../lib/pools/plan.ts';
import { resolveTuning } from '../../lib/pools/settings.ts';
import type { HostState } from '../../lib/pools/types.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { countCores } from '../admission/cores.ts';
import { log } from '../log.ts';
import { type Loop, repeat } from '../repeat.ts';
import { handlersOf } from '../runner/handlers.ts';
import { leaseTiming } from '../runner/timing.ts';
import type { ChosenPool } from './choose-pools.ts';
import type { Crew } from './crew.ts';
import { Dealer } from './dealer.ts';
import { Journal } from './journal.ts';
import { Lookout } from './lookout.ts';
import { RoomMaker } from './room-maker.ts';
import { Sizer } from './sizer.ts';

/** How often a pool looks at its load while it has any, and while it has none. */
const lookMs = 250;
const idleLookMs = 1000;

/** Sizes one pool on this host and shares out its slots. Each look reads, decides, acts and publishes. */
export class Pool {
  private readonly cores = countCores();
  private readonly handlers: string[];
  private readonly journal: Journal;
  private readonly sizer: Sizer;
  private readonly dealer: Dealer;
  private readonly roomMaker: RoomMaker;
  private readonly lookout: Lookout;
  private readonly loop: Loop;
  private looking = Promise.resolve();
  private load: PoolLoad | undefined;
  private lookedAt = Number.NEGATIVE_INFINITY;
  /** Looks in a row that found nothing running and nothing that could start. */
  private idleLooks = 0;
  /** Something may have changed since the last look. */
  private notified = false;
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
    this.lookout = new Lookout(crew, 1.5 * idleLookMs);
    this.roomMaker = new RoomMaker(crew, leaseTiming(config.leaseMs).aloneOfferMs);

    crew.on('registered', () => {
      this.notify();
      void this.lookInTurn();
    });
    crew.on('recycled', (pid, because) =>
      this.journal.note('recycled', `Replacing worker ${pid}. ${because}`),
    );
    crew.on('startFailed', (message, inARow) => {
      if (inARow === 1) this.journal.note('start_failed', message);
      else log.error({ pool: identity.pool, inARow }, message);
      this.notify();
    });
    this.loop = repeat(
      () => (this.resting ? idleLookMs : lookMs),
      () => this.lookInTurn(),
      () => {},
    );
  }

  /** Nothing is running and nothing could start, and the look before found the same. */
  get idle(): boolean {
    return this.idleLooks > 1;
  }

  /** Has it look soon. Not at once, when it would vie with the claims that the same news sets off. */
  notify(): void {
    if (this.resting) setTimeout(this.loop.wake, lookMs / 2).unref();
    this.notified = true;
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
        if (!this.closed) await this.look();
        this.failing = false;
      } catch (error) {
        if (!this.failing && !this.closed)
          log.warn({ pool: this.identity.pool, error }, 'Cannot read the load; the pool keeps its size');
        this.failing = true;
      }
    });
    return this.looking;
  }

  private get resting(): boolean {
    return this.idle && !this.failing && !this.notified;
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
    this.lookout.note(load, this.idle);

    const state = await this.decide(load, before, started.length);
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

  private async decide(
    load: PoolLoad,
    before: PoolLoad | undefined,
    started: number,
  ): Promise<Omit<HostState, 'restarting' | 'startError'>> {
    const { config, flags } = this.chosen;
    const { concurrency, memoryLimitBytes } = config;
    const { cores } = this;
    const tuning = resolveTuning([load.defaults ?? config, flags, load.override], cores);
    const queues = queueLoads(load, before);
    const { why, ...sizing } = await this.sizer.decide({
      tuning,
      queues,
      now: this.lookedAt,
      workers: this.crew.size,
      started,
      reserveConnections: (workers, wanted) =>
        reserveConnections(this.sql, this.identity.id, workers, wanted),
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
