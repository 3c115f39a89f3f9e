import { readFileSync, writeFileSync } from 'node:fs';
import { compare } from './compare.ts';
import { readOrExit } from './harness/flags.ts';
import { readOptions } from './options.ts';
import { drawChart } from './report/chart.ts';
import { type Measurements, summarise } from './report/summary.ts';
import { report } from './report/text.ts';

const options = readOrExit(readOptions);
const { json, chart, from } = options.files;
process.on('SIGINT', () => process.exit(130));

function save(measured: Measurements): void {
  if (json)
    writeFileSync(json, `${JSON.stringify({ ...measured, lines: summarise(measured.runs) }, null, 2)}\n`);
}

const measured: Measurements = from ? JSON.parse(readFileSync(from, 'utf8')) : await compare(options, save);
console.log(`\n${report(measured)}`);
if (chart) writeFileSync(chart, drawChart(summarise(measured.runs)));
if (measured.runs.some((run) => run.faults.length > 0)) process.exitCode = 1;
