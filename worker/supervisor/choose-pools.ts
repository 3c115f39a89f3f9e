import { type PoolConfig, poolFields } from '../../lib/config/define.ts';
import { validate } from '../../lib/config/validate.ts';
import { WeirError } from '../../lib/errors.ts';
import { servesQueue } from '../../lib/pools/patterns.ts';
import type { PoolTuning } from '../../lib/pools/settings.ts';

/** The flags of `weir work`, as typed. */
export interface PoolFlags {
  pool?: string[];
  queue?: string[];
  workers?: string;
  minWorkers?: string;
  maxWorkers?: string;
  concurrency?: string;
  strategy?: string;
}

/** A pool as this host runs it. Its tuning flags are kept apart, because an operator's override beats them. */
export interface ChosenPool {
  config: PoolConfig;
  flags: Partial<PoolTuning>;
}

/** The pools that this host runs: the config's, narrowed and changed by its flags. */
export function choosePools(
  configured: Record<string, PoolConfig>,
  flags: PoolFlags,
): Record<string, ChosenPool> {
  const known = Object.keys(configured);
  const changes: Partial<PoolConfig> = {};
  const queues = flags.queue?.flatMap((list) => list.split(',')).map((name) => name.trim());
  if (queues) changes.queues = validate(poolFields.queues, queues, '--queue');
  if (flags.concurrency !== undefined) {
    changes.concurrency = validate(poolFields.concurrency, count(flags.concurrency), '--concurrency');
  }
  const names = flags.pool ?? (queues ? [poolServing(configured, queues[0] as string)] : known);
  if (queues && names.length > 1) {
    throw new WeirError('invalid', `--queue changes one pool. Give --pool only one of: ${names.join(', ')}.`);
  }

  const tuning = readTuning(flags);
  return Object.fromEntries(
    names.map((name) => {
      const pool = known.includes(name) ? configured[name] : undefined;
      if (!pool)
        throw new WeirError('invalid', `The config has no pool "${name}". It has: ${known.join(', ')}.`);
      return [name, { config: { ...pool, ...changes }, flags: tuning }];
    }),
  );
}

const count = (text: string) => (/^\d+$/.test(text.trim()) ? Number(text) : text);

/** The pool whose settings suit a queue best: one that names it, else one that matches it, else the first. */
function poolServing(configured: Record<string, PoolConfig>, queue: string): string {
  const pools = Object.entries(configured);
  const [name] = pools.find(([, pool]) => pool.queues.includes(queue)) ??
    pools.find(([, pool]) => servesQueue(pool.queues, queue)) ??
    pools[0] ?? [''];
  return name;
}

function readTuning({ workers, minWorkers, maxWorkers, strategy }: PoolFlags): Partial<PoolTuning> {
  if (workers !== undefined && (minWorkers ?? maxWorkers) !== undefined) {
    throw new WeirError(
      'invalid',
      '--workers fixes the size, so it cannot go with --min-workers or --max-workers.',
    );
  }
  const bound = (text: string | undefined, flag: string) =>
    validate(poolFields.minWorkers, text === undefined ? undefined : count(text), flag);
  const fixed = bound(workers, '--workers');
  const min = fixed ?? bound(minWorkers, '--min-workers');
  const max = fixed ?? bound(maxWorkers, '--max-workers');
  if (min !== undefined && max !== undefined && min > max) {
    throw new WeirError('invalid', `--min-workers must not be above --max-workers; got ${min} and ${max}.`);
  }
  return {
    minWorkers: min,
    maxWorkers: max,
    strategy: validate(poolFields.strategy, strategy, '--strategy'),
  };
}
