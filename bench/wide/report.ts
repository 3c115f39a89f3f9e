import { figure, table, times } from '../report/format.ts';
import type { CaseResult, Cost } from './run.ts';

/** The most that the cost of an item may grow at ten times the size. */
const mostGrowth = 2;

function showCost(cost: Cost | undefined): string {
  if (!cost) return '';
  const { microseconds, atLeast } = cost;
  const amount = microseconds < 1000 ? `${figure(microseconds)} µs` : `${figure(microseconds / 1000)} ms`;
  return atLeast ? `> ${amount}` : amount;
}

const ratioOf = (a: Cost | undefined, b: Cost | undefined) => a && b && a.microseconds / b.microseconds;

/** A distant case is compared with the same case nearby, and any other with plain jobs. */
const baselineOf = (name: string) => (name.startsWith('distant-') ? name.slice('distant-'.length) : 'plain');

/** A line for each operation, worst growth first. One that did not finish both sizes comes before them all. */
export function rank(results: CaseResult[]) {
  const lines = results.flatMap(({ name, sizes, operations }) =>
    Object.entries(operations).map(([operation, { usual, tenfold }]) => {
      const baseline = results.find((result) => result.name === baselineOf(name))?.operations[operation];
      const finished = tenfold !== undefined && !tenfold.atLeast;
      const overBaseline = ratioOf(tenfold, baseline?.tenfold);
      return {
        name,
        operation,
        sizes,
        usual,
        tenfold,
        finished,
        growth: ratioOf(tenfold, usual),
        overBaseline,
      };
    }),
  );
  return lines.sort((a, b) => Number(a.finished) - Number(b.finished) || (b.growth ?? 0) - (a.growth ?? 0));
}

/** A Markdown table of costs and their growth, and what went wrong. */
export function report(results: CaseResult[]): string {
  const lines = rank(results);
  const rows = lines.map(({ name, operation, sizes, usual, tenfold, finished, growth, overBaseline }) => {
    const show = (ratio?: number) => (ratio === undefined ? '' : `${finished ? '' : '> '}${times(ratio)}`);
    const verdict = (growth ?? 0) > mostGrowth ? ' MISSED' : '';
    return [
      name,
      operation,
      sizes,
      showCost(usual),
      showCost(tenfold),
      show(growth) + verdict,
      show(overBaseline),
    ];
  });
  const missed = lines.filter((line) => (line.growth ?? 0) > mostGrowth).length;
  const unfinished = lines.filter((line) => !line.finished).length;
  return [
    table(['Case', 'Operation', 'Sizes', 'An item, usual', 'At ten times', 'Growth', '÷ baseline'], rows),
    '',
    `Of ${lines.length} operations, ${missed} grew by more than ${mostGrowth}x and ${unfinished} did not finish both sizes.`,
    'The baseline is the same operation at ten times: on plain jobs or, for a distant case, nearby.',
    ...results.flatMap(({ name, capped }) => (capped ? `* ${name} was stopped at the time cap.` : [])),
    ...results.flatMap(({ name, error }) => (error ? `! ${name} failed: ${error}` : [])),
  ].join('\n');
}
