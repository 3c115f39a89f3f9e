import { counted, figure, isOrAre, memory, roughly } from '../operations/wording.ts';
import type { Deferral } from '../pools/types.ts';
import type { Explanation, WaitReason } from './types.ts';
import type { HostFacts, WaitFacts } from './wait-facts.ts';

function because(reason: WaitReason, message: string, host?: HostFacts | null): Explanation {
  return { reason, message, blocker: host ? { scope: 'pool', name: host.pool } : null };
}

const cannotStart = ({ pool, name, startError }: HostFacts) =>
  `Pool "${pool}" cannot start a worker on ${name}: ${startError}`;

/** Explains a job that no live worker could take. */
export function unserved({
  name,
  queue,
  mode,
  workers,
  crews,
  emptyHost,
}: WaitFacts): Explanation | undefined {
  if (crews.length > 0) return;
  if (emptyHost && workers.serving === 0) {
    const starting = `Pool "${emptyHost.pool}" is starting its workers.`;
    return because('no_worker', emptyHost.startError ? cannotStart(emptyHost) : starting, emptyHost);
  }
  if (workers.live === 0) return because('no_worker', 'No worker is running. Start one with `weir work`.');
  if (workers.serving === 0 && mode !== 'prepare') {
    return because('no_worker', `No running worker serves queue "${queue}". Add the queue to a pool.`);
  }
  const where = mode === 'prepare' ? '' : ` on queue "${queue}"`;
  const message = `No running worker${where} has a handler for "${name}". Check the name, or deploy a config that defines it.`;
  return because('no_handler', message);
}

/** From the deferral that ends soonest to the one that says least: a worker short of time is about to be gone. */
const causes: Deferral['cause'][] = ['process_memory', 'system_memory', 'never_fits', 'time'];
const roomOf = (deferral: Deferral) => (deferral.cause === 'time' ? deferral.leftMs : deferral.roomBytes);

/** Explains a job whose handler every worker is deferring, by the worker that comes closest to taking it. */
export function deferred({ name, crews }: WaitFacts): Explanation | undefined {
  if (crews.some(({ slots }) => slots > 0)) return;
  const [closest] = crews
    .flatMap(({ host, deferrals }) => deferrals.map((deferral) => ({ host, deferral })))
    .sort(
      ({ deferral: a }, { deferral: b }) =>
        causes.indexOf(a.cause) - causes.indexOf(b.cause) || roomOf(b) - roomOf(a),
    );
  if (!closest) return;
  const { host, deferral } = closest;
  if (deferral.cause === 'time') {
    const message =
      `Handler "${name}" takes about ${roughly(deferral.needMs)}, and every worker that could run it stops within ` +
      `${roughly(deferral.leftMs)}. It waits for the next run; raise --max-time, or start \`weir work\` without it.`;
    return { ...because('no_worker', message), deferral };
  }
  const [need, room] = [memory(deferral.needBytes), memory(deferral.roomBytes)];
  const message = {
    process_memory:
      `needs about ${need}, and no worker has more than ${room} left under its memoryLimit. ` +
      "It starts once one has room; raise the pool's memoryLimit to run more at once.",
    system_memory:
      `needs about ${need}, and no host has more than ${room} free. ` +
      'It starts once one has room; free some memory, or add a host.',
    never_fits:
      `declares ${need} of memory, and even an empty worker has only ${room}, so it will never start as things ` +
      "are. Lower the job's memory, raise the pool's memoryLimit, or run it on a bigger host.",
  }[deferral.cause];
  return { ...because('memory', `Handler "${name}" ${message}`, host), deferral };
}

/** Explains a job for which no slot is free, with whether its pool will grow. */
export function poolFull({ crews }: WaitFacts): Explanation | undefined {
  const total = (field: 'slots' | 'freeSlots' | 'keptSlots') =>
    crews.reduce((sum, crew) => sum + crew[field], 0);
  if (total('freeSlots') > 0) return;
  const [slots, kept] = [total('slots'), total('keptSlots')];
  const busy =
    kept > 0
      ? `Of the ${counted(slots, 'slot')} that could run it, ${are(slots - kept)} busy and ${are(kept)} kept free for other queues.`
      : `${slots === 1 ? 'The one slot that could run it is' : `All ${figure(slots)} slots that could run it are`} busy.`;
  const hosts = crews.flatMap((crew) => (crew.slots > 0 && crew.host) || []);
  const host = hosts.find(isGrowing) ?? hosts.find((each) => !isAtMaximum(each)) ?? hosts[0];
  if (!host) return because('pool_full', `${busy} Add workers, or raise their concurrency.`);
  return {
    ...because('pool_full', `${busy} ${prospects(host)}`, host),
    ...(isAtMaximum(host) && { atMaximum: true }),
  };
}

const are = (count: number) => `${figure(count)} ${isOrAre(count)}`;
const isAtMaximum = ({ size, workers, maxWorkers }: HostFacts) => Math.min(size, workers) >= maxWorkers;
const isGrowing = (host: HostFacts) =>
  !host.startError &&
  !isAtMaximum(host) &&
  (host.workers < host.size || (host.limitedBy !== 'memory' && host.limitedBy !== 'connections'));

function prospects(host: HostFacts): string {
  const subject = `Pool "${host.pool}"`;
  if (isGrowing(host)) return `${subject} is growing, so there will be more in a moment.`;
  if (isAtMaximum(host)) {
    return `${subject} is at its maximum of ${counted(host.maxWorkers, 'worker')} on ${host.name}. Raise maxWorkers, or add a host.`;
  }
  if (host.startError) return cannotStart(host);
  if (host.limitedBy === 'connections') {
    return `${subject} is held back by connections: the database has none to spare for another worker. Raise the pool's concurrency or Postgres's max_connections, or use a pooler.`;
  }
  return `${subject} is held back by memory: another worker would not fit on ${host.name}. Free some memory, or add a host.`;
}
