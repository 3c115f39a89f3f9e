import type { StepOutline } from '@/lib/runs/types.ts';

/** A `goto` or a signal's timeout, drawn under the row of steps between two of its columns. */
export interface Jump {
  step: StepOutline;
  from: number;
  to: number;
  /** How many jumps pass above it. */
  lane: number;
}

/**
 * The steps that get a box, and the jumps between them. A `goto` is only a line from the box before it, unless
 * there is none or something leads to the `goto` itself.
 */
export function layOutSteps(steps: StepOutline[]): { boxes: StepOutline[]; jumps: Jump[] } {
  const targets = new Set(steps.map((step) => step.to));
  const boxes: StepOutline[] = [];
  const sources = steps.map((step, index) => {
    if (step.kind !== 'goto' || index === 0 || targets.has(step.name)) boxes.push(step);
    return { step, from: boxes.length - 1 };
  });
  const columns = new Map(boxes.map((step, index) => [step.name, index]));
  const spans = sources.flatMap(({ step, from }) => {
    const to = step.to === undefined ? undefined : columns.get(step.to);
    return to === undefined ? [] : [{ step, from, to }];
  });

  // Short jumps go nearest the boxes, so that nested ones do not cross.
  const depths = boxes.map(() => 0);
  const jumps = spans
    .toSorted((a, b) => Math.abs(a.from - a.to) - Math.abs(b.from - b.to))
    .map((span) => {
      const [first, last] = [Math.min(span.from, span.to), Math.max(span.from, span.to)];
      const lane = Math.max(...depths.slice(first, last + 1));
      depths.fill(lane + 1, first, last + 1);
      return { ...span, lane };
    });
  return { boxes, jumps };
}
