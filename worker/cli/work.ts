import type { Command } from 'commander';
import { WeirError } from '../../lib/errors.ts';
import type { PoolFlags } from '../supervisor/choose-pools.ts';
import type { Supervisor } from '../supervisor/supervisor.ts';
import { parseHost, parsePort } from './listen-options.ts';

interface WorkFlags extends PoolFlags {
  config?: string;
  once?: boolean;
  maxTime?: string;
  healthPort?: number;
  healthHost?: string;
}

/** Adds `weir work`. */
export function register(program: Command): void {
  const collect = (value: string, earlier: string[] = []) => [...earlier, value];
  program
    .command('work')
    .description('run pools of worker processes until told to stop')
    .option('--config <file>', 'the config file (default: weir.config.ts, .js or .mjs)')
    .option('--pool <name>', 'run only this pool of the config; may be repeated', collect)
    .option('--queue <names>', 'serve only these queues or patterns; may be repeated', collect)
    .option('--min-workers <count>', 'the fewest worker processes in each pool')
    .option('--max-workers <count>', 'the most worker processes in each pool')
    .option('--workers <count>', 'a fixed number of worker processes in each pool')
    .option('--concurrency <count>', 'jobs that each process runs at once')
    .option('--strategy <name>', 'how queues share the slots: log, time, size, even or priority')
    .option('--once', 'exit when nothing is running and nothing more can start')
    .option(
      '--max-time <duration>',
      'with --once: stop after this long, and start no job that would not finish',
    )
    .option('--health-port <port>', 'answer /healthz and /readyz on this port', parsePort)
    .option('--health-host <host>', 'the address that they listen on (default: every interface)', parseHost)
    .action(work);
}

async function work({
  config: configFile,
  once,
  maxTime,
  healthPort,
  healthHost,
  ...flags
}: WorkFlags): Promise<void> {
  if (healthHost !== undefined && !healthPort)
    throw new WeirError('invalid', '--health-host needs --health-port.');
  if (healthPort === 0)
    throw new WeirError('invalid', '--health-port must be from 1 to 65535: a probe has to know it.');
  if (maxTime !== undefined && !once) throw new WeirError('invalid', '--max-time needs --once.');
  const stopSignal = new Promise((resolve) => {
    // Wrappers such as npm often pass on a signal that the group got too, so a second one changes nothing.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, resolve);
  });
  const [
    { findConfig, loadConfig },
    { resolveDatabaseUrl },
    { parseDuration },
    { choosePools },
    { startSupervisor },
  ] = await Promise.all([
    import('../load-config.ts'),
    import('../../lib/db/url.ts'),
    import('../../lib/units.ts'),
    import('../supervisor/choose-pools.ts'),
    import('../supervisor/supervisor.ts'),
  ]);
  const maxTimeMs = maxTime === undefined ? null : parseDuration(maxTime, '--max-time');
  let supervisor: Supervisor | undefined;
  if (healthPort) {
    const { serveHealth } = await import('../health.ts');
    await serveHealth(healthPort, healthHost, async () => (await supervisor?.isReady()) ?? false);
  }
  const configPath = findConfig(configFile);
  const config = await loadConfig(configPath);
  supervisor = await startSupervisor(config, {
    configPath,
    pools: choosePools(config.pools, flags),
    databaseUrl: resolveDatabaseUrl(),
    once: once ? { maxTimeMs } : undefined,
  });
  await Promise.race([stopSignal, supervisor.finished]).finally(supervisor.stop);
  // The application's own timers and connections would keep the process alive.
  process.exit(0);
}
