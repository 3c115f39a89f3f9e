// What several cases do.
import { type EnqueueOptions, PermanentError } from '../../dist/lib/index.js';
import { range, until } from '../harness/timing.ts';
import type { Payload } from '../harness/workloads.ts';
import { runCommand, startCommand } from '../systems/weir-command.ts';
import { inputs, type Rig } from './rig.ts';

/** Enqueues the rig's job, 5,000 a call. */
export async function fill(
  { weir, job }: Rig,
  count: number,
  options?: EnqueueOptions<Payload>,
): Promise<void> {
  for (let first = 0; first < count; first += 5000) {
    const some = range(Math.min(5000, count - first), first).map((n) => ({ n }));
    await weir.enqueueMany(job, some, options);
  }
}

/** Times `fill`. */
export const timeFill = (rig: Rig, count: number, options?: EnqueueOptions<Payload>, as = 'enqueue') =>
  rig.time(as, count, () => fill(rig, count, options));

/** Leaves this many failed jobs, and no worker. */
export async function fillFailed(rig: Rig, count: number): Promise<void> {
  const job = rig.define('wide', ({ n }) => Promise.reject(new PermanentError(`Order ${n} was declined`)));
  await rig.weir.enqueueMany(job, inputs(count));
  const worker = await rig.work({ jobs: [job] });
  await until(async () => (await rig.count('weir.finished')) === count, 50);
  await worker.stop();
}

/** Starts `weir dashboard`, and returns its address and a way to call its API. */
export async function startDashboard({ url, defer }: Rig) {
  const dashboard = startCommand({ DATABASE_URL: url }, 'dashboard', '--port', '0');
  defer(dashboard.stop);
  const token = await runCommand(url, 'tokens', 'create', 'bench', '--role', 'admin');
  const address = () => /Dashboard: (\S+)\n/.exec(dashboard.output())?.[1];
  await until(() => {
    dashboard.assertRunning();
    return address() !== undefined;
  });
  const origin = address() as string;

  /** A GET, or with a body a POST. */
  async function call(path: string, body?: object): Promise<unknown> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${origin}/api/v1${path}`, { headers, ...post });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }
  return { origin, call };
}
