/** One run of a handler, as the handler saw it. */
export interface Span {
  n: number;
  cost: number;
  start: number;
  end: number;
  pid: number;
}

/** The most cost that ran at any one moment. */
export function peakOf(spans: Span[]): number {
  const changes = spans.flatMap(({ start, end, cost }) => [
    { at: start, by: cost },
    { at: end, by: -cost },
  ]);
  let [running, peak] = [0, 0];
  for (const { by } of changes.sort((a, b) => a.at - b.at || a.by - b.by)) {
    running += by;
    peak = Math.max(peak, running);
  }
  return peak;
}

/** The mean cost running, and the starts a second, from when a tenth of the jobs had started until a tenth were left. */
export function steadyStateOf(spans: Span[]): { meanCost: number; perSecond: number } {
  const starts = spans.map((span) => span.start).sort((a, b) => a - b);
  const [first, last] = [Math.floor(spans.length * 0.1), Math.floor(spans.length * 0.9)];
  const [from, to] = [Number(starts[first]), Number(starts[last])];
  let used = 0;
  for (const { start, end, cost } of spans)
    used += cost * Math.max(0, Math.min(end, to) - Math.max(start, from));
  return { meanCost: used / (to - from), perSecond: ((last - first) / (to - from)) * 1000 };
}

/** The rules that these spans break, given how many jobs there were and how many slots each worker has. */
export function faultsOf(spans: Span[], jobs: number, slots: number): string[] {
  const distinct = new Set(spans.map((span) => span.n)).size;
  const overfull = [...new Set(spans.map((span) => span.pid))].some(
    (pid) => peakOf(spans.filter((span) => span.pid === pid).map((span) => ({ ...span, cost: 1 }))) > slots,
  );
  return [
    ...(distinct < jobs ? [`${jobs - distinct} jobs never ran`] : []),
    ...(distinct < spans.length ? ['a job ran twice'] : []),
    ...(overfull ? [`a worker ran more than ${slots} jobs at once`] : []),
  ];
}
