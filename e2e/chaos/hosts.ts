import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../lib/package.ts';
import { weirBin } from '../support/build.ts';
import { startProxy } from '../support/proxy.ts';

/** Signals a process, or a group, that may have ended already. */
export function signal(pid: number, name: NodeJS.Signals) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** A supervisor that reaches Postgres through a proxy of its own, and is started again whenever it ends. */
export async function startHost(databaseUrl: string, folder: string) {
  const proxy = await startProxy(databaseUrl);
  const log = openSync(join(folder, 'hosts.log'), 'a');
  const config = join(packageRoot, 'e2e/chaos/weir.config.js');
  const env = { ...process.env, DATABASE_URL: proxy.databaseUrl, CHAOS_FOLDER: folder };
  // Each supervisor leads a process group, which its workers stay in even as orphans.
  const groups: number[] = [];
  let stopping = false;

  const exited = (async () => {
    while (!stopping) {
      const child = spawn(process.execPath, [weirBin, 'work', '--config', config], {
        cwd: folder,
        env,
        detached: true,
        stdio: ['ignore', log, log],
      });
      groups.push(child.pid!);
      await once(child, 'exit');
    }
  })();

  const membersOf = (wanted: number[]) =>
    execFileSync('ps', ['-A', '-o', 'pid=,pgid=,stat='], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter(([, group, state]) => wanted.includes(Number(group)) && !state!.startsWith('Z'))
      .map(([pid]) => Number(pid));

  const kill = () => {
    stopping = true;
    for (const pid of membersOf(groups)) signal(pid, 'SIGKILL');
    proxy.close();
  };
  process.once('exit', kill);

  return {
    proxy,
    supervisor: () => groups.at(-1)!,
    workers: () => membersOf(groups.slice(-1)).filter((pid) => pid !== groups.at(-1)),
    async stop() {
      stopping = true;
      signal(groups.at(-1)!, 'SIGTERM');
      await Promise.race([exited, once(AbortSignal.timeout(10_000), 'abort')]);
      process.off('exit', kill);
      kill();
    },
  };
}

export type Host = Awaited<ReturnType<typeof startHost>>;
