import type { Sql } from '../../lib/db/connect.ts';
import type { Deferral } from '../../lib/pools/types.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { describeWorker } from '../../lib/workers/leases.ts';
import type { MemoryAppetite } from '../../lib/workers/protocol.ts';
import type { Handler } from '../runner/handlers.ts';
import type { HeldJob } from '../runner/held-job.ts';
import { judgeFit, type Need, needOf, type Room } from './fit.ts';
import { FootprintBook } from './footprint-book.ts';
import { MemoryWatch, type WatchLimits } from './memory-watch.ts';
import { readSystemMemory } from './system-memory.ts';

const megabyte = 2 ** 20;
const unlimited = Number.POSITIVE_INFINITY;
const inMegabytes = (bytes: number) => Math.max(0, Math.min(2 ** 30, Math.floor(bytes / megabyte)));

/** What a supervisor allows one of its processes. */
export interface ProcessLimits extends WatchLimits {
  /** When a `--once` run ends, on the monotonic clock. */
  endsAt: number | null;
}

/** Weighs each handler's recent runtime and memory against what a worker has left. */
export class Admission {
  readonly memory: MemoryWatch;
  readonly footprints: FootprintBook;
  /** Megabytes, from the last exchange. */
  private promisedByOthers = 0;
  /** The process's size when it last held nothing that needs memory. */
  private baseBytes = 0;
  private deferred: [name: string, Deferral][] = [];
  private published = { summary: '', at: 0, rss: 0 };

  constructor(
    private readonly handlers: Handler[],
    private readonly systemMemory: boolean,
    private readonly limits: ProcessLimits | undefined,
    /** If there are any, the first claim is only for these handlers. */
    private firstFor: string[] = [],
  ) {
    this.memory = new MemoryWatch(limits);
    this.footprints = new FootprintBook(handlers);
  }

  /** What each handler's jobs may take now. `held` is called only if some handler needs memory. */
  appetite(held: () => HeldJob[], empty: boolean, now: number): MemoryAppetite {
    const needy = new Map<Handler, Need>();
    const asks = this.handlers.map((handler) => {
      const seen = this.footprints.of(handler);
      const need = needOf(handler.job.memoryBytes, seen);
      if (need.bytes > 0) needy.set(handler, need);
      if (need.bytes > 0 && need.basis !== 'shared') this.memory.heavy.add(handler);
      else this.memory.heavy.delete(handler);
      return { name: handler.job.name, need, runtimeMs: seen.meanMs ?? handler.recentRuntimeMs ?? 0 };
    });
    const bytesOf = (job: HeldJob) => (job.unprepared ? 0 : (needy.get(job.handler)?.bytes ?? 0));
    const heldBytes = needy.size > 0 ? held().reduce((sum, job) => sum + bytesOf(job), 0) : 0;
    const { room, ...rest } = this.measure(heldBytes, needy.size > 0, empty, now);

    this.deferred = [];
    const needs = asks.map(({ name, need, runtimeMs }) => {
      const verdict = judgeFit(need, runtimeMs, room);
      if (typeof verdict !== 'number') this.deferred.push([name, verdict]);
      if (typeof verdict !== 'number' || (this.firstFor.length > 0 && !this.firstFor.includes(name)))
        return null;
      // Anything above nothing counts, so that an empty worker with no room at all still takes only one.
      return need.bytes > 0 ? Math.max(1, inMegabytes(verdict)) : 0;
    });
    return { needs, ...rest };
  }

  /** Takes in the answer to a claim, and says whether it left out a handler that the next may include. */
  hear(promisedByOthers: number): boolean {
    const freed = promisedByOthers < this.promisedByOthers && this.deferred.length > 0;
    const narrowed = this.firstFor.length > 0;
    this.promisedByOthers = promisedByOthers;
    if (narrowed) this.firstFor = [];
    return freed || narrowed;
  }

  /** Tells operators the process's size and its deferrals, when they have changed. */
  async publish(sql: Sql, workerId: number): Promise<void> {
    const { deferred, published } = this;
    const at = monotonicMs();
    const { rss } = this.memory.read(at);
    const summary = JSON.stringify(deferred.map(([name, { cause }]) => [name, cause]));
    const figuresMoved = deferred.length > 0 || Math.abs(rss - published.rss) > published.rss / 20;
    if (summary === published.summary && !(figuresMoved && at - published.at > 2000)) return;
    await describeWorker(sql, workerId, rss, Object.fromEntries(deferred));
    this.published = { summary, at, rss };
  }

  /** What is left beside jobs that need `heldBytes`: for judging handlers, and in megabytes for the claim. */
  private measure(heldBytes: number, anyNeed: boolean, empty: boolean, now: number) {
    // What held jobs have already taken shows in the readings, and must not be counted twice.
    const { rss } = anyNeed ? this.memory.read(now) : this.memory.readRoughly(now);
    if (heldBytes === 0) this.baseBytes = rss;
    const promised = Math.max(0, heldBytes - Math.max(0, rss - this.baseBytes));
    const system = anyNeed && this.systemMemory ? readSystemMemory() : null;
    const limit = this.limits?.memoryLimitBytes ?? unlimited;
    const hostBytes = (system?.freeBytes ?? unlimited) - promised;
    const room: Room = {
      processBytes: limit - rss - promised,
      systemBytes: hostBytes - this.promisedByOthers * megabyte,
      bestBytes: Math.min(limit, system?.totalBytes ?? unlimited) - this.memory.freshBytes,
      empty,
      leftMs: (this.limits?.endsAt ?? unlimited) - now,
    };
    return {
      room,
      processRoom: Math.max(Number(empty), inMegabytes(room.processBytes)),
      hostRoom: system ? Math.max(Number(empty), inMegabytes(hostBytes)) : null,
      promised: inMegabytes(promised),
    };
  }
}
