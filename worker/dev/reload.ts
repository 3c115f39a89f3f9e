import { basename, dirname, relative } from 'node:path';
import { watch } from 'chokidar';
import { findProjectRoot } from '../../lib/db/local/project.ts';
import type { Service } from './service.ts';
import type { Session } from './session.ts';

// Not data files: a handler that writes one would restart itself for ever.
const SOURCE = /\.[cm]?[jt]sx?$|^(\.env(\.local)?|package\.json|tsconfig.*\.json)$/;
const QUIET_MS = 150;

/** Keeps the workers running for the session, and restarts them when the config's project changes. */
export async function runWithReload(session: Session, config: string, start: () => Service): Promise<void> {
  const root = findProjectRoot(dirname(config));
  const watcher = watch(root, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored(path, stats) {
      const name = basename(path);
      if (!stats || config.startsWith(path)) return false;
      return stats.isDirectory() ? name.startsWith('.') || name === 'node_modules' : !SOURCE.test(name);
    },
  });
  watcher.on('error', (error) => console.error(`Some changes will not restart the workers: ${error}`));

  let workers: Service | undefined;
  let restarting: Promise<void> | undefined;
  let quiet: NodeJS.Timeout | undefined;

  function launch(): void {
    const started = start();
    workers = started;
    void started.ended.then((how) => {
      if (workers === started)
        console.error(`The workers stopped (${how}). They start again when you save a file.`);
    });
  }

  async function retire(): Promise<void> {
    const old = workers;
    workers = undefined;
    await old?.stop(session.force);
  }

  async function restart(path: string): Promise<void> {
    console.log(`${relative(root, path)} changed; restarting the workers.`);
    await retire();
    if (!session.stopping.aborted) launch();
    restarting = undefined;
  }

  session.defer(async () => {
    await watcher.close();
    clearTimeout(quiet);
    await Promise.all([restarting, retire()]);
  });
  // Watch first, so that no edit falls between loading the code and watching it.
  await new Promise<void>((resolve) => watcher.once('ready', resolve));
  launch();
  watcher.on('all', (event, path) => {
    if (event === 'addDir' || event === 'unlinkDir') return;
    clearTimeout(quiet);
    // A restart that is still waiting for the old workers will load this change too.
    quiet = setTimeout(() => {
      restarting ??= restart(path);
    }, QUIET_MS);
  });
}
