import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'weir-queue';
import { order } from '../shop/order-machine.ts';
import { research } from '../shop/research.ts';
import { between, chance } from './random.ts';

/** Held runs that are left for whoever is looking at the demo. */
const leftHeld = 2;

/** Stands in for an operator, who raises the limit of an older held run or gives up on it. */
export async function tendHeldRuns(weir: Client): Promise<void> {
  const { items } = await weir.workflows.list({ name: research.name, status: 'over_budget' });
  for (const { id, hold } of items.slice(leftHeld)) {
    if (hold?.limit === 'maxCostUnits')
      await weir.workflows.resume(id, { maxCostUnits: hold.leastLimit + 25 });
    else await weir.workflows.cancel(id);
  }
}

/** One trade order and the people around it: some never pay, large ones are checked, and a carrier delivers. */
export async function followOrder(weir: Client, product: string): Promise<void> {
  const { id } = await weir.machines.start(order, {
    product,
    totalCents: Math.round(between(20_000, 140_000)),
  });
  if (chance(0.15)) return;
  for (;;) {
    await sleep(between(4000, 14_000));
    const machine = await weir.machines.get(id);
    if (!machine || machine.finishedAt || machine.hold || machine.paused) return;
    if (machine.state === 'pending')
      await weir.machines.send(id, 'pay', { card: `card ending ${Math.floor(between(1000, 10_000))}` });
    if (machine.state === 'review') await weir.machines.send(id, 'approve');
    if (machine.state === 'shipping') await weir.machines.send(id, 'deliver');
  }
}
