import { describeMachine } from './harness/machine.ts';
import { startPostgres } from './harness/postgres.ts';
import { startRedis } from './harness/redis.ts';
import { runOnce } from './harness/run.ts';
import type { Options } from './options.ts';
import lock from './package-lock.json' with { type: 'json' };
import type { Measurements } from './report/summary.ts';
import { describeRun } from './report/text.ts';
import { rows } from './rows/index.ts';
import { systems } from './systems/index.ts';

/** Runs every contest, and tells `onProgress` all that has been measured after each run. */
export async function compare(options: Options, onProgress: (soFar: Measurements) => void) {
  const { contests, settings, redis } = options;
  const runsOf = ({ row }: Options['contests'][number]) => options.runs ?? rows[row].runs ?? 3;
  const server = await startPostgres();
  const measured: Measurements = {
    setting: [describeMachine(server.version), ...describe(options)],
    runs: [],
  };
  try {
    // A round goes through every row, since a machine's speed drifts and one target compares two rows.
    for (let round = 0; contests.some((contest) => round < runsOf(contest)); round++) {
      for (const { row, systems } of contests.filter((contest) => round < runsOf(contest))) {
        // Each round starts with the next system, so that none always goes first.
        const first = round % systems.length;
        for (const system of [...systems.slice(first), ...systems.slice(0, first)]) {
          const startedAt = performance.now();
          const store = await (system === 'bullmq-redis' && redis
            ? startRedis(redis.fsync)
            : server.createDatabase('bench'));
          const run = { row, system, ...(await runOnce({ row, system, ...settings }, store)) };
          console.error(`${describeRun(run)} [${((performance.now() - startedAt) / 1000).toFixed(1)} s]`);
          measured.runs.push(run);
          onProgress(measured);
        }
      }
    }
  } finally {
    await server.stop();
  }
  return measured;
}

function describe({ contests, settings, redis }: Options): string[] {
  const packages = new Set(
    contests.flatMap((contest) => contest.systems.flatMap((name) => systems[name].package ?? [])),
  );
  const peers = [...packages].map((name) => `${name} ${lock.packages[`node_modules/${name}`].version}`);
  const overrides = Object.entries(settings.overrides).map((pair) => pair.join('='));
  return [
    peers.length > 0 && `Peers: ${peers.join(', ')}.`,
    redis && `Redis ${redis.version} with an append-only file, appendfsync ${redis.fsync}.`,
    overrides.length > 0 && `Peers' settings were replaced: ${overrides.join(', ')}.`,
    settings.scale !== 1 && `Every size was multiplied by ${settings.scale}; the targets are meant for 1.`,
    `Time cap: ${settings.capSeconds} s.`,
  ].filter((line) => typeof line === 'string');
}
