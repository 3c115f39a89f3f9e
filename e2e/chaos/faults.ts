import { setTimeout as sleep } from 'node:timers/promises';
import type { startOwnServer } from '../support/own-server.ts';
import { type Host, signal } from './hosts.ts';
import { type Dice, now, type Story } from './story.ts';

type Server = Awaited<ReturnType<typeof startOwnServer>>;

interface Scene {
  host: Host;
  server: Server;
  story: Story;
  /** From 0 to 1: which worker, or how long. */
  extent: number;
}

/** Around the lease of 3 seconds, so that some faults outlast it and some do not. */
const lengthMs = ({ extent }: Scene) => 200 + extent * 4300;

async function freeze(scene: Scene, pids: number[]) {
  const from = now();
  for (const pid of pids) signal(pid, 'SIGSTOP');
  await sleep(lengthMs(scene));
  for (const pid of pids) signal(pid, 'SIGCONT');
  scene.story.freezes.push({ pids, from, to: now() });
}

/** One of the host's workers, as soon as it has any. */
async function workerOf({ host, extent }: Scene) {
  for (const giveUpAt = now() + 30_000; now() < giveUpAt; await sleep(100)) {
    const workers = host.workers();
    if (workers.length > 0) return workers[Math.floor(extent * workers.length)]!;
  }
  throw new Error('A supervisor had no worker for 30 seconds.');
}

const faults: Record<string, [weight: number, inject: (scene: Scene) => unknown]> = {
  'worker killed': [5, async (scene) => signal(await workerOf(scene), 'SIGKILL')],
  'worker frozen': [3, async (scene) => freeze(scene, [await workerOf(scene)])],
  'supervisor killed': [2, ({ host }) => signal(host.supervisor(), 'SIGKILL')],
  'supervisor stopped': [1, ({ host }) => signal(host.supervisor(), 'SIGTERM')],
  'supervisor frozen': [1, (scene) => freeze(scene, [scene.host.supervisor()])],
  'host frozen': [
    2,
    async (scene) =>
      freeze(scene, [...new Set([await workerOf(scene), ...scene.host.workers(), scene.host.supervisor()])]),
  ],
  'connections reset': [5, ({ host }) => host.proxy.reset()],
  'connections refused': [
    2,
    async (scene) => {
      scene.host.proxy.setDown(true);
      await sleep(lengthMs(scene));
      scene.host.proxy.setDown(false);
    },
  ],
  'traffic dropped': [
    1,
    async (scene) => {
      scene.host.proxy.setSilent(true);
      await sleep(lengthMs(scene));
      scene.host.proxy.setSilent(false);
    },
  ],
  'Postgres killed': [
    1,
    async ({ server }) => {
      await server.kill();
      await server.start();
    },
  ],
};

const bag = Object.entries(faults).flatMap(([name, [weight]]) => new Array<string>(weight).fill(name));

/** Injects `count` faults over about `forMs`. Each host, and Postgres, suffers one at a time. */
export async function injectFaults(
  hosts: Host[],
  server: Server,
  story: Story,
  dice: Dice,
  count: number,
  forMs: number,
) {
  const underWay = new Map<object, Promise<unknown>>();
  for (let injected = 0; injected < count; injected++) {
    const name = dice.pick(bag);
    const scene = { host: dice.pick(hosts), server, story, extent: dice.between(0, 99) / 100 };
    const victim = name === 'Postgres killed' ? server : scene.host;
    await Promise.all([sleep(dice.between(0, (2 * forMs) / count)), underWay.get(victim)]);
    underWay.set(victim, Promise.resolve(faults[name]![1](scene)));
    story.faults[name] = (story.faults[name] ?? 0) + 1;
  }
  await Promise.all(underWay.values());
}
