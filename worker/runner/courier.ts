import type { Sql } from '../../lib/db/connect.ts';
import { lengthOf } from '../../lib/runs/move.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { exchange } from '../../lib/workers/exchange.ts';
import type { Appetite, Channel, Reply, Report } from '../../lib/workers/protocol.ts';
import { aheadMs, type Horizon } from '../admission/claim-ahead.ts';
import { heavyBatch } from '../admission/overflow.ts';
import { log } from '../log.ts';
import { coveredPollMs } from './timing.ts';

/** Without a notification, as behind a transaction pooler, a worker still looks this often. */
const pollMs = 1000;
const mostResultLength = 8 * 1024 * 1024;

/** The runner, as the courier sees it. */
export interface Sender {
  wants(): { draining: boolean; appetite: Appetite };
  /** It holds no job, and its supervisor will wake it when there may be one. */
  isCovered(): boolean;
  /** Called once the reports that the reply answers have left the outbox. */
  receive(reply: Reply): void;
}

/** Carries a worker's reports to the database and claims back, one exchange at a time, until each is delivered. */
export class Courier {
  /** How long exchanges have lately taken. */
  replyMs = 0;
  private outbox: Report[] = [];
  private version = 0;
  private failures = 0;
  /** Jobs claimed through this lease that are still with the runner. */
  private unreported = 0;
  private claiming = false;
  /** When the reports that came since the last exchange began have waited long enough. */
  private sendBy: number | undefined;
  private state: 'idle' | 'gathering' | 'busy' | 'again' | 'closed' = 'idle';
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly sql: Sql,
    private readonly workerId: number,
    private readonly channel: Channel,
    private readonly horizon: Horizon,
    private readonly sender: Sender,
  ) {}

  /** Nothing is waiting to be settled, and no exchange may have claimed jobs that the worker has not heard of. */
  get settled(): boolean {
    return this.outbox.length === 0 && this.failures === 0 && !this.claiming;
  }

  /** The report may wait up to `patienceMs` for others to share its exchange. */
  send(report: Report, patienceMs: number): void {
    this.outbox.push(report);
    if (--this.unreported === 0 && this.state === 'gathering') this.schedule();
    else if (patienceMs < 1) this.wake();
    else if (this.sendBy === undefined) {
      this.sendBy = monotonicMs() + patienceMs;
      if (this.state === 'idle' && this.failures === 0) this.rest(patienceMs);
    }
  }

  /** Has an exchange made soon. All that happens in this turn of the event loop goes into it. */
  wake(): void {
    if (this.state === 'busy') this.state = 'again';
    if (this.state !== 'idle' || this.failures > 0) return;
    this.schedule();
  }

  close(): void {
    this.state = 'closed';
    clearTimeout(this.timer);
  }

  private schedule(): void {
    this.state = 'again';
    clearTimeout(this.timer);
    setImmediate(() => void this.exchange());
  }

  private async exchange(): Promise<void> {
    if (this.closed) return;
    this.state = 'busy';
    this.sendBy = undefined;
    const reports = this.nextBatch();
    const { workerId, channel, version } = this;
    const request = { workerId, channel, version, reports, ...this.sender.wants() };
    this.claiming = !request.draining && request.appetite.capacity > 0;
    const sentAt = monotonicMs();
    let reply: Reply;
    try {
      reply = await exchange(this.sql, request);
    } catch (error) {
      if (this.closed) return;
      if (this.failures++ === 0) log.warn({ error }, 'Cannot reach the queue; trying again');
      this.rest(Math.min(25 * 2 ** this.failures, pollMs));
      return;
    }
    if (this.closed) return;
    if (this.failures > 0) log.info('Reached the queue again');
    if (reply.status === 'applied') this.horizon.noteLockWait(reply.lockWaitMs);
    this.replyMs = this.horizon.blendReplyTime(this.replyMs, monotonicMs() - sentAt);
    this.failures = 0;
    this.claiming = false;

    if (reply.status === 'applied') this.outbox.splice(0, reports.length);
    if (reply.status === 'replayed') {
      const kept = new Set(reply.kept);
      this.outbox = this.outbox.filter((report) => kept.has(report.id));
    }
    if (reply.status !== 'lost') this.version = reply.version;
    const claimed = reply.status === 'lost' ? 0 : (reply.jobs?.inputs.length ?? 0);
    this.unreported += claimed;
    this.sender.receive(reply);

    if (this.closed) return;
    // A heavy batch is done within milliseconds, and settling it whole is far cheaper than piecemeal.
    if (claimed >= heavyBatch && this.unreported > 0) this.rest(aheadMs / 2, 'gathering');
    else if (reply.status !== 'applied' || reply.unsynced || this.woken) this.schedule();
    else if (this.sendBy !== undefined) this.rest(this.sendBy - monotonicMs());
    else if (this.outbox.length > 0) this.schedule();
    else if (channel === 0)
      this.rest(Math.min(reply.nextDueMs ?? Infinity, this.sender.isCovered() ? coveredPollMs : pollMs));
    else this.state = 'idle';
  }

  private rest(forMs: number, state: 'idle' | 'gathering' = 'idle'): void {
    this.state = state;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.schedule(), Math.max(1, Math.ceil(forMs))).unref();
  }

  private nextBatch(): Report[] {
    let length = 0;
    const last = this.outbox.findIndex((report) => {
      if (report.outcome === 'completed') length += report.result.length + lengthOf(report.move);
      return length > mostResultLength;
    });
    return this.outbox.slice(0, last < 0 ? undefined : last + 1);
  }

  private get closed(): boolean {
    return this.state === 'closed';
  }

  private get woken(): boolean {
    return this.state === 'again';
  }
}
