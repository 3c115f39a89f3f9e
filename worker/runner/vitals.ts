/// <reference lib="es2024.sharedmemory" />
import { promiseHooks } from 'node:v8';

const LEASE = 0;
const HEARTBEAT = 1;
const ON_CPU = 2;
const RESTING = 3;
const SLOTS = 4;
const FIELDS = 6;

/** One occupied slot. Times are on the monotonic clock. */
export interface SlotVitals {
  slot: number;
  id: number;
  attempt: number;
  startedAt: number;
  deadline: number;
}

/**
 * A worker's state, in memory that its guard thread shares. A handler can block the event loop at any moment,
 * so whatever the guard needs has to be written down beforehand, and cheaply.
 */
export class Vitals {
  readonly buffer: SharedArrayBuffer;
  private readonly cells: Float64Array;
  /** A thread can wait only on an integer. */
  private readonly restingCell: Int32Array;

  constructor(slotsOrBuffer: number | SharedArrayBuffer) {
    this.buffer =
      typeof slotsOrBuffer === 'number'
        ? new SharedArrayBuffer((SLOTS + slotsOrBuffer * FIELDS) * Float64Array.BYTES_PER_ELEMENT)
        : slotsOrBuffer;
    this.cells = new Float64Array(this.buffer);
    this.restingCell = new Int32Array(this.buffer, RESTING * Float64Array.BYTES_PER_ELEMENT, 1);
  }

  /** When the lease runs out. */
  get validUntil(): number {
    return this.cell(LEASE);
  }
  set validUntil(time: number) {
    this.cells[LEASE] = time;
  }

  /** When the event loop last turned. */
  get heartbeat(): number {
    return this.cell(HEARTBEAT);
  }
  set heartbeat(time: number) {
    this.cells[HEARTBEAT] = time;
  }

  /** The id of the job whose code is executing, or 0 if that is not known. */
  get onCpu(): number {
    return this.cell(ON_CPU);
  }
  set onCpu(id: number) {
    this.cells[ON_CPU] = id;
  }

  /** The worker has held no job for a while, so neither thread need look at the clock often. */
  get resting(): boolean {
    return Atomics.load(this.restingCell, 0) === 1;
  }
  set resting(resting: boolean) {
    Atomics.store(this.restingCell, 0, Number(resting));
    Atomics.notify(this.restingCell, 0);
  }

  /** Resolves once the worker is not resting. */
  async woken(): Promise<void> {
    await Atomics.waitAsync(this.restingCell, 0, 1).value;
  }

  occupy(slot: number, id: number, attempt: number, startedAt: number, deadline: number): void {
    const at = SLOTS + slot * FIELDS;
    this.cells[at + 1] = attempt;
    this.cells[at + 2] = startedAt;
    this.cells[at + 3] = deadline;
    this.cells[at] = id;
  }

  vacate(slot: number): void {
    this.cells[SLOTS + slot * FIELDS] = 0;
  }

  /** Gives an attempt more time. The slot may hold another by now, so the grant names the one it is for. */
  extend({ slot, startedAt, deadline }: SlotVitals, byMs: number): void {
    const at = SLOTS + slot * FIELDS;
    this.cells[at + 4] = deadline + byMs;
    this.cells[at + 5] = startedAt;
  }

  occupied(): SlotVitals[] {
    const slots: SlotVitals[] = [];
    for (let slot = 0, at = SLOTS; at < this.cells.length; slot++, at += FIELDS) {
      const [id, attempt, startedAt] = [this.cell(at), this.cell(at + 1), this.cell(at + 2)];
      if (id === 0) continue;
      const deadline = this.cell(this.cell(at + 5) === startedAt ? at + 4 : at + 3);
      slots.push({ slot, id, attempt, startedAt, deadline });
    }
    return slots;
  }

  /** Keeps `onCpu` true across `await`. It taxes every promise, so it is only for a process that Weir owns. */
  followPromises(): void {
    const owner = Symbol('job');
    type Owned = Promise<unknown> & { [owner]?: number };
    promiseHooks.createHook({
      init: (promise: Owned) => {
        if (this.onCpu !== 0) promise[owner] = this.onCpu;
      },
      before: (promise: Owned) => {
        this.onCpu = promise[owner] ?? 0;
      },
      after: () => {
        this.onCpu = 0;
      },
    });
  }

  private cell(index: number): number {
    return this.cells[index] as number;
  }
}
