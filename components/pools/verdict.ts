import { countOf, formatBytes, isolate } from '../ui/format.ts';
import type { Tone } from '../ui/status.tsx';
import { activeWorkers, type Pool, sumOf } from './pool.ts';

/** Whether more workers would help a pool, and why. */
export interface Verdict {
  kind: 'fixed' | 'stopped' | 'broken' | 'memory' | 'connections' | 'maximum' | 'growing' | 'enough' | 'idle';
  tone: Tone;
  label: string;
  answer: string;
  detail: string;
}

/** Answers the question from what the pool's supervisors publish. */
export function verdictOf(pool: Pool): Verdict {
  const { hosts, slots } = pool;
  if (pool.readOnly) {
    const isFull = slots.inUse >= slots.total;
    return {
      kind: 'fixed',
      tone: isFull ? 'accent' : 'muted',
      label: 'Fixed size',
      answer: isFull ? 'Every slot is busy, so more workers may help.' : 'Some slots are free.',
      detail: 'Your own code starts these workers. `weir work` runs pools that size themselves.',
    };
  }
  if (hosts.length === 0) {
    return {
      kind: 'stopped',
      tone: 'bad',
      label: 'Not running',
      answer: 'No host runs this pool.',
      detail: 'Start it with `weir work`.',
    };
  }
  const broken = hosts.filter((host) => host.startError !== null);
  if (broken.length > 0) {
    return {
      kind: 'broken',
      tone: 'bad',
      label: 'Cannot start',
      answer: `New workers fail to start on ${countOf(broken.length, 'host')}.`,
      detail: 'Weir keeps trying. Raising the bounds will not help until the error is fixed.',
    };
  }
  const cramped = hosts.find((host) => host.limitedBy === 'memory');
  if (cramped) {
    const free =
      cramped.freeMemoryBytes === null ? 'too little' : `only ${formatBytes(cramped.freeMemoryBytes)}`;
    return {
      kind: 'memory',
      tone: 'warn',
      label: 'Short of memory',
      answer: 'More workers would help, but another does not fit.',
      detail: `${isolate(cramped.host)} has ${free} free. Add memory or a host.`,
    };
  }
  if (hosts.some((host) => host.limitedBy === 'connections')) {
    return {
      kind: 'connections',
      tone: 'warn',
      label: 'Short of connections',
      answer: 'More workers would help, but the database has no connections to spare.',
      detail: "Raise the pool's `concurrency` or Postgres's `max_connections`, or use a pooler.",
    };
  }
  const capped = hosts.filter((host) => host.limitedBy === 'maximum');
  if (capped.length > 0) {
    const most = countOf(
      sumOf(capped, (host) => host.maxWorkers),
      'worker',
    );
    const where = hosts.length > 1 ? ` on ${countOf(capped.length, 'host')}` : '';
    return {
      kind: 'maximum',
      tone: 'accent',
      label: 'At maximum',
      answer: 'More workers would help.',
      detail: `More jobs could start now than the maximum of ${most}${where} can run.`,
    };
  }
  const starting = sumOf(hosts, (host) => host.size) - activeWorkers(pool).length;
  if (starting > 0) {
    return {
      kind: 'growing',
      tone: 'accent',
      label: 'Growing',
      answer: 'More workers are on their way.',
      detail: `${countOf(starting, 'worker')} ${starting === 1 ? 'is' : 'are'} starting.`,
    };
  }
  const answer = 'More workers would not help.';
  return slots.inUse > 0
    ? {
        kind: 'enough',
        tone: 'good',
        label: 'Enough',
        answer,
        detail: 'Every job that can start now has a slot.',
      }
    : {
        kind: 'idle',
        tone: 'muted',
        label: 'Idle',
        answer,
        detail: 'No job is running, and none lacks a slot.',
      };
}
