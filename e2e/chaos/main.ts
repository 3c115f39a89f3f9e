// `npm run chaos`; docs/guarantees.md describes it.
import { parseArgs } from 'node:util';
import { refreshDist } from '../support/build.ts';
import { type Plant, plants } from './plants.ts';
import { runChaos } from './run.ts';

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '1' },
    jobs: { type: 'string', default: '50000' },
    faults: { type: 'string', default: '50' },
    seconds: { type: 'string', default: '30' },
    plant: { type: 'string', multiple: true, default: [] },
  },
});

function whole(flag: string, text: string) {
  if (!/^\d+$/.test(text)) throw new Error(`--${flag} takes a whole number; got "${text}".`);
  return Number(text);
}

const [first, last = first] = values.seeds.split('-').map((seed) => whole('seeds', seed)) as [
  number,
  number?,
];
const unknown = values.plant.find((name) => !(name in plants));
if (unknown) throw new Error(`--plant takes ${Object.keys(plants).join(', ')}; got "${unknown}".`);
const size = {
  jobs: whole('jobs', values.jobs),
  faults: whole('faults', values.faults),
  seconds: whole('seconds', values.seconds),
};

// Exiting, rather than dying of the signal, is what ends the supervisors.
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => process.exit(130));
delete process.env.DATABASE_URL;
await refreshDist();

const total = { jobs: 0, faults: 0, findings: 0 };
for (let seed = first; seed <= last; seed++) {
  const { jobs, runs, faults, reached, thawed, drainedSeconds, findings, folder } = await runChaos({
    seed,
    ...size,
    plant: values.plant as Plant[],
  });
  const injected = Object.values(faults).reduce((sum, count) => sum + count, 0);
  console.log(
    `Seed ${seed}: ${jobs} jobs, ${injected} faults (Postgres killed: ${faults['Postgres killed'] ?? 0}), ${runs} runs, ` +
      `${reached} at a limit, ${thawed} just after a thaw, drained in ${drainedSeconds.toFixed(0)} s: ${findings.length > 0 ? 'FAILED' : 'ok'}`,
  );
  for (const finding of findings) console.log(`  ${finding}`);
  if (folder) console.log(`  The logs are in ${folder}`);
  total.jobs += jobs;
  total.faults += injected;
  total.findings += findings.length;
}
console.log(`${total.jobs} acknowledged jobs, ${total.faults} faults, ${total.findings} findings.`);
process.exit(total.findings > 0 ? 1 : 0);
