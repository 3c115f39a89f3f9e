import { parseArgs } from 'node:util';
import { pick, positiveNumber, wholeNumber } from './harness/flags.ts';
import { redisVersion } from './harness/redis.ts';
import { rows } from './rows/index.ts';
import { type SystemName, systems } from './systems/index.ts';

const tunables = [
  'maxPoolSize',
  'localQueue',
  'batchDelay',
  'pollInterval',
  'batchSize',
  'localConcurrency',
  'workers',
  'autoPipelining',
];

/** Reads the command line; README.md describes the flags. */
export function readOptions() {
  const { values } = parseArgs({
    options: {
      rows: { type: 'string' },
      systems: { type: 'string' },
      runs: { type: 'string' },
      scale: { type: 'string', default: '1' },
      cap: { type: 'string', default: '6' },
      set: { type: 'string', multiple: true, default: [] },
      'redis-fsync': { type: 'string', default: 'everysec' },
      json: { type: 'string' },
      chart: { type: 'string' },
      from: { type: 'string' },
    },
  });
  const overrides = values.set.map((pair) => {
    const [name = '', value = ''] = pair.split('=');
    return [pick('set', tunables, name)[0], wholeNumber(`set ${name}`, value, 0)];
  });

  const chosen = pick('systems', Object.keys(systems) as SystemName[], values.systems);
  const contests = pick('rows', Object.keys(rows) as (keyof typeof rows)[], values.rows)
    .map((row) => ({ row, systems: rows[row].systems.filter((system) => chosen.includes(system)) }))
    .filter((contest) => contest.systems.length > 0);
  if (contests.length === 0) throw new Error('None of these systems takes part in these rows.');
  const needsRedis = !values.from && contests.some((contest) => contest.systems.includes('bullmq-redis'));

  return {
    contests,
    runs: values.runs === undefined ? undefined : wholeNumber('runs', values.runs, 1),
    settings: {
      scale: positiveNumber('scale', values.scale),
      capSeconds: positiveNumber('cap', values.cap),
      overrides: Object.fromEntries(overrides) as Record<string, number>,
    },
    redis: needsRedis
      ? {
          version: redisVersion(),
          fsync: pick('redis-fsync', ['everysec', 'always', 'no'], values['redis-fsync'])[0] as string,
        }
      : undefined,
    files: { json: values.json, chart: values.chart, from: values.from },
  };
}

/** What the command line asked for. */
export type Options = ReturnType<typeof readOptions>;
