import { rows } from '../rows/index.ts';
import { type SystemName, systems } from '../systems/index.ts';
import { figure, table, times } from './format.ts';
import { type Cell, type Line, type Measurements, type Run, summarise, type Verdict } from './summary.ts';

/** One line of progress. */
export function describeRun({ row, system, values, capped, faults }: Run): string {
  const figures = Object.entries(values).map(
    ([name, value]) => `${name} ${figure(value)} ${rows[row].figures[name]?.unit}`,
  );
  return `${row}, ${system}: ${[...figures, ...(capped ? ['stopped at the time cap'] : []), ...faults].join('; ')}`;
}

/** Markdown tables of medians, spreads, ratios and targets: the contests first, then the rows of Weir alone. */
export function report({ setting, runs }: Measurements): string {
  const lines = summarise(runs);
  const hasPeers = (line: Line) => rows[line.row as Run['row']].systems.length > 1;
  const tables = [lines.filter(hasPeers), lines.filter((line) => !hasPeers(line))].filter(
    (part) => part.length > 0,
  );

  const results = lines.flatMap((line) => line.verdicts.map((verdict) => verdict.result));
  const tally = Object.entries(Object.groupBy(results, (result) => result)).map(
    ([result, all]) => `${all.length} ${result}`,
  );
  const notes = [
    `Targets: ${tally.join(', ')}.`,
    'A figure is the median of its runs, then the least and the most.',
    ...(runs.some((run) => run.capped)
      ? ['* Stopped at the time cap, and rated on what it had done by then.']
      : []),
    ...new Set(runs.flatMap((run) => run.faults.map((fault) => `! ${run.system} on ${run.row}: ${fault}.`))),
    ...setting,
  ];
  return [...tables.map(tableOf), notes.join('\n')].join('\n\n');
}

function tableOf(lines: Line[]): string {
  const names = (Object.keys(systems) as SystemName[]).filter((name) =>
    lines.some((line) => line.cells[name]),
  );
  const hasRatios = lines.some((line) => line.ratio !== undefined);
  return table(
    ['', ...names.map((name) => systems[name].title), ...(hasRatios ? ['Weir ÷ best'] : []), 'Target'],
    lines.map((line) => [
      `${line.title}, ${line.unit}`,
      ...names.map((name) => showCell(line.cells[name])),
      ...(hasRatios ? [line.ratio === undefined ? '' : times(line.ratio)] : []),
      line.verdicts.map(showVerdict).join('; '),
    ]),
  );
}

function showCell(cell: Cell | undefined): string {
  if (!cell) return '';
  const spread = cell.least < cell.most ? ` (${figure(cell.least)} to ${figure(cell.most)})` : '';
  return `${figure(cell.median)}${spread}${cell.capped ? ' *' : ''}${cell.faulty ? ' !' : ''}`;
}

function showVerdict({ target, value, result }: Verdict): string {
  const bound = 'atLeast' in target ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`;
  const word = result === 'missed' ? 'MISSED' : result;
  if (!target.of) return `${word}: ${bound}`;
  return `${word}: ${bound}x ${target.of}${value === undefined ? '' : ` (${times(value)})`}`;
}
