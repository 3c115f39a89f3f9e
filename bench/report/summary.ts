import { quantile } from '../harness/timing.ts';
import { rows } from '../rows/index.ts';
import type { Figure, Outcome, Target } from '../rows/row.ts';
import type { SystemName } from '../systems/index.ts';

/** A run and what it measured. */
export type Run = { row: keyof typeof rows; system: SystemName } & Outcome;

/** All that one command measured. */
export interface Measurements {
  /** Sentences on the machine, the versions and the flags. */
  setting: string[];
  runs: Run[];
}

/** One system's runs on one figure. */
export interface Cell {
  median: number;
  least: number;
  most: number;
  capped: boolean;
  faulty: boolean;
}

/** How Weir did against a target. */
export interface Verdict {
  target: Target;
  /** The ratio or the figure that the target bounds. */
  value?: number;
  /** `unjudged` if a run that could change the verdict was left out or broke a rule. */
  result: 'met' | 'missed' | 'unjudged';
}

/** A figure, with what was measured of it. */
export interface Line extends Omit<Figure, 'targets'> {
  row: string;
  cells: Partial<Record<SystemName, Cell>>;
  /** Weir's median over that of the best peer that ran. */
  ratio?: number;
  verdicts: Verdict[];
}

/** A line for each figure of the rows that ran. */
export function summarise(runs: Run[]): Line[] {
  return [...new Set(runs.map((run) => run.row))].flatMap((row) =>
    Object.entries(rows[row].figures).map(([name, { targets = [], ...figure }]) => {
      const cellsOn = (row: string) =>
        cellsOf(
          runs.filter((run) => run.row === row),
          name,
        );
      const cells = cellsOn(row);
      const best = figure.lowerIsBetter ? Math.min : Math.max;
      const ratioTo = (others: (Cell | undefined)[]) => {
        const medians = others.flatMap((cell) => cell?.median ?? []);
        return cells.weir && medians.length > 0 ? cells.weir.median / best(...medians) : undefined;
      };

      const verdicts = targets.map((target) => {
        const others = target.row ? [cellsOn(target.row).weir] : target.peers?.map((peer) => cells[peer]);
        const value = others ? ratioTo(others) : cells.weir?.median;
        return { target, value, result: judge(target, value, [cells.weir, ...(others ?? [])]) };
      });
      const { weir: _, ...peers } = cells;
      return { row, ...figure, cells, ratio: ratioTo(Object.values(peers)), verdicts };
    }),
  );
}

function judge(target: Target, value: number | undefined, cells: (Cell | undefined)[]): Verdict['result'] {
  if (value === undefined) return 'unjudged';
  if ('atLeast' in target ? value < target.atLeast : value > target.atMost) return 'missed';
  return cells.every((cell) => cell && !cell.faulty) ? 'met' : 'unjudged';
}

function cellsOf(runs: Run[], figure: string): Line['cells'] {
  const cells: Line['cells'] = {};
  for (const system of new Set(runs.map((run) => run.system))) {
    const own = runs.filter((run) => run.system === system);
    const values = own.flatMap((run) => run.values[figure] ?? []);
    if (values.length === 0) continue;
    cells[system] = {
      median: quantile(values, 0.5),
      least: Math.min(...values),
      most: Math.max(...values),
      capped: own.some((run) => run.capped),
      faulty: own.some((run) => run.faults.length > 0),
    };
  }
  return cells;
}
