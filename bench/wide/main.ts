import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { pick, positiveNumber, readOrExit } from '../harness/flags.ts';
import { describeMachine } from '../harness/machine.ts';
import { type Store, startPostgres } from '../harness/postgres.ts';
import { startProxy } from '../harness/proxy.ts';
import { figure } from '../report/format.ts';
import { runCommand } from '../systems/weir-command.ts';
import type { Case, Stage } from './case.ts';
import { cases } from './cases/index.ts';
import { rank, report } from './report.ts';
import { type CaseResult, runCase } from './run.ts';

const { names, scale, capSeconds, json } = readOrExit(() => {
  const { values } = parseArgs({
    options: {
      cases: { type: 'string' },
      scale: { type: 'string', default: '1' },
      cap: { type: 'string', default: '60' },
      json: { type: 'string' },
    },
  });
  return {
    names: pick('cases', Object.keys(cases), values.cases),
    scale: positiveNumber('scale', values.scale),
    capSeconds: positiveNumber('cap', values.cap),
    json: values.json,
  };
});
process.on('SIGINT', () => process.exit(130));

const server = await startPostgres();
const setting = `${describeMachine(server.version)} Scale: ${scale}. Time cap: ${capSeconds} s a case.`;
const results: CaseResult[] = [];
try {
  await runCommand((await server.createDatabase('migrated')).url, 'migrate');
  // It runs in this process, which is otherwise idle, so that a busy case cannot make it late.
  const throughProxy = await startProxy(server.url, { delayMs: 1 });

  for (const name of names) {
    const startedAt = performance.now();
    const {
      size: [usualSize, counted],
      distant,
      cold,
    } = cases[name] as Case;
    const usual = Math.ceil(usualSize * scale);
    // Without the warm-up, cold code would make the usual size look costly, and hide growth.
    const sizes = { ...(cold ? {} : { 'warm-up': usual }), usual, tenfold: usual * 10 };
    const stores: Store[] = [];
    const stages: Stage[] = [];
    for (const [stage, size] of Object.entries(sizes) as [Stage['name'], number][]) {
      const store = await server.createDatabase(`stage_${stores.length}`, 'migrated');
      stores.push(store);
      stages.push({ name: stage, size, url: distant ? throughProxy(store.url) : store.url });
    }

    const outcome = await runCase(name, stages, capSeconds);
    for (const store of stores) await store.stop();
    results.push({ name, sizes: `${figure(usual)} → ${figure(usual * 10)} ${counted}`, ...outcome });
    const ending = outcome.error ?? (outcome.capped ? 'stopped at the time cap' : 'done');
    console.error(`${name}: ${ending} [${((performance.now() - startedAt) / 1000).toFixed(1)} s]`);
    if (json) writeFileSync(json, `${JSON.stringify({ setting, results, lines: rank(results) }, null, 2)}\n`);
  }
} finally {
  await server.stop();
}
console.log(`\n${report(results)}\n${setting}`);
if (results.some((result) => result.error)) process.exitCode = 1;
