// One research run that wants more than its budget: it is held, given more, and finishes.
import type { AddressInfo } from 'node:net';
import { createTestWeir } from 'weir-queue/testing';
import { research } from '../shop/research.ts';
import { startProvider } from '../simulation/provider.ts';
import config from './weir.config.ts';

const provider = await startProvider(0);
process.env.PROVIDER_URL = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;

// A throw-away database and a worker. An application has createClient() and `weir work` in their place.
const weir = await createTestWeir(config);
const { id } = await weir.workflows.start(research, { topic: 'rucksack', depth: 'thorough' });

/** Works until the run can go no further, and says what it did and what that cost. */
async function work() {
  for (const { name, outcome } of await weir.drain({ through: '1m', timeout: '2m' })) {
    if (name.includes('/')) console.log(`  ${name}: ${outcome}`);
  }
  const run = await weir.workflows.get(id);
  if (!run) throw new Error(`Run ${id} is gone.`);
  const { used, limit } = run.budget.costUnits;
  console.log(`The run is ${run.status}, and has spent ${used} of ${limit} cost units.`);
  return run;
}

console.log('Researching rucksacks, thoroughly.');
const held = await work();
console.log(`${held.hold?.message}\n\nRaising maxCostUnits to 100.`);
await weir.workflows.resume(id, { maxCostUnits: 100 });
const { state } = await work();
console.log(`Its report rests on ${state.findings.length} findings and ${state.opinions.length} opinions.`);

await weir.close();
provider.close();
