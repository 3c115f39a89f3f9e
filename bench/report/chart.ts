import { type SystemName, systems } from '../systems/index.ts';
import { figure, times } from './format.ts';
import type { Cell, Line } from './summary.ts';

const panelWidth = 400;
const labelWidth = 128;
const barsWidth = 200;
const gap = 32;
const margin = 20;
const headingHeight = 44;
const barPitch = 20;

// It has a background of its own, since a page's theme may not be the one that the browser reports.
const style = `
  svg { --paper: #ffffff; --ink: #1f2328; --quiet: #59636e; --weir: #0969da; --peer: #b6bec8; font: 12px system-ui, sans-serif }
  @media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #f0f6fc; --quiet: #9198a1; --weir: #4493f8; --peer: #4b535d } }
  text { fill: var(--quiet) }
  .paper { fill: var(--paper) }
  .strong { fill: var(--ink); font-weight: 600 }
  .weir { fill: var(--weir) }
  .peer { fill: var(--peer) }
  .spread { stroke: var(--ink); opacity: 0.6 }`;

const cellsOf = (line: Line) => Object.entries(line.cells) as [SystemName, Cell][];
const heightOf = (line: Line) => headingHeight + cellsOf(line).length * barPitch;

/** An SVG with a panel of bars for each figure that has a target and peers. */
export function drawChart(lines: Line[]): string {
  const shown = lines.filter((line) => line.ratio !== undefined && line.verdicts.length > 0);
  const panels: string[] = [];
  let top = margin;
  for (let first = 0; first < shown.length; first += 2) {
    const pair = shown.slice(first, first + 2);
    for (const [column, line] of pair.entries()) {
      panels.push(
        `<g transform="translate(${margin + column * (panelWidth + gap)} ${top})">${drawPanel(line)}</g>`,
      );
    }
    top += Math.max(...pair.map(heightOf)) + gap;
  }

  const capped = shown.some((line) => cellsOf(line).some(([, cell]) => cell.capped));
  const note = `A bar is the median, and its line runs from the least to the most.${capped ? ' * Stopped at the time cap.' : ''}`;
  const [width, height] = [2 * (panelWidth + margin) + gap, top + margin];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img">
<title>Weir beside other queues</title>
<style>${style}
</style>
<rect class="paper" width="100%" height="100%" rx="8"/>
${panels.join('\n')}
<text x="${margin}" y="${top}">${note}</text>
</svg>
`;
}

function drawPanel(line: Line): string {
  const cells = cellsOf(line).sort(([, a], [, b]) =>
    line.lowerIsBetter ? a.median - b.median : b.median - a.median,
  );
  const longest = Math.max(...cells.map(([, cell]) => cell.most));
  const length = (value: number) => Math.max(1, Math.round((value / longest) * barsWidth));
  const bars = cells.map(([name, { median, least, most, capped }], index) => {
    const middle = headingHeight + index * barPitch + barPitch / 2;
    const text = name === 'weir' ? ' class="strong"' : '';
    return `
  <text${text} y="${middle + 4}">${systems[name].title}</text>
  <rect class="${name === 'weir' ? 'weir' : 'peer'}" x="${labelWidth}" y="${middle - 7}" width="${length(median)}" height="14" rx="2"/>
  <path class="spread" d="M${labelWidth + length(least)} ${middle}H${labelWidth + length(most)}"/>
  <text${text} x="${labelWidth + length(most) + 6}" y="${middle + 4}">${figure(median)}${capped ? ' *' : ''}</text>`;
  });
  const better = line.lowerIsBetter ? ', less is better' : '';
  return `
  <text class="strong" y="14" font-size="14">${line.title}</text>
  <text y="32">${line.unit}${better} · Weir is ${times(line.ratio as number)} the best peer</text>${bars.join('')}
`;
}
