import { type ChildProcess, fork } from 'node:child_process';

/** Ends what was started. */
export type Stop = () => Promise<unknown>;

/** Starts a script in a new process, which gets `task` from `readTask`. */
export function forkTask(script: URL, task: object): ChildProcess {
  return fork(script, [JSON.stringify(task)], {
    // Graphile Worker reads this to skip formatting a log line for each job.
    env: { ...process.env, NO_LOG_SUCCESS: '1' },
    // What a system logs goes to stderr, so that stdout holds only the table.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
}

/** In a forked script: its task. The process ends when its parent lets go of it. */
export function readTask<Task>(): Task {
  process.on('disconnect', () => process.exit());
  process.on('SIGINT', () => process.exit());
  return JSON.parse(process.argv[2] as string);
}

/** Returns a way to end a forked script, by force if it takes more than five seconds. */
export function stopperOf(child: ChildProcess): Stop {
  const exited = new Promise((resolve) => child.once('exit', resolve));
  return () => {
    if (child.connected) child.disconnect();
    const overdue = setTimeout(() => child.kill('SIGKILL'), 5000);
    return exited.finally(() => clearTimeout(overdue));
  };
}

/** Runs a script until it reports, and returns the report with a way to end the process. */
export async function launch<Report>(script: URL, task: object, seconds: number) {
  const child = forkTask(script, task);
  const stop = stopperOf(child);
  const { promise, resolve, reject } = Promise.withResolvers<Report>();
  const overdue = setTimeout(() => reject(new Error(`it gave no result in ${seconds} s`)), seconds * 1000);
  child.once('message', (report) => resolve(report as Report));
  child.once('exit', () => reject(new Error('it ended without a result')));
  try {
    return { report: await promise, stop };
  } catch (error) {
    await stop();
    throw error;
  } finally {
    clearTimeout(overdue);
  }
}
