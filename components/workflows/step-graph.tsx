import { clsx } from 'clsx';
import { ChevronRight, ChevronUp } from 'lucide-react';
import type { StepTotal } from '@/lib/runs/read/types.ts';
import type { StepOutline } from '@/lib/runs/types.ts';
import { Diagram, DiagramNode } from '../runs/diagram.tsx';
import { heldStep, type Run, timesOf } from '../runs/run.ts';
import { isolate } from '../ui/format.ts';
import { type Jump, layOutSteps } from './step-layout.ts';
import { stepSorts, stepWords } from './step-words.ts';

const columnWidth = 208;

interface JumpLineProps {
  jump: Jump;
  total: StepTotal | undefined;
  held: boolean;
}

/** Leaves a box right of its middle and arrives left of one, further out the deeper its lane. */
function JumpLine({ jump: { step, from, to, lane }, total, held }: JumpLineProps) {
  const back = to <= from;
  const columns = Math.abs(from - to) + 1;
  const offset = 16 + Math.min(lane, 3) * 12;
  const taken = (step.kind === 'goto' ? total?.passes : total?.timeouts) ?? 0;
  const way = `${step.kind === 'goto' ? '' : 'on timeout '}${back ? 'goes back' : 'skips'} to ${isolate(step.to ?? '')}`;
  return (
    <div
      className={clsx(
        'relative mb-5 rounded-b-lg border border-current border-t-0 border-dashed',
        held ? 'text-warn' : taken > 0 ? 'text-muted' : 'text-line-strong',
      )}
      style={{
        gridColumn: `${Math.min(from, to) + 1} / span ${columns}`,
        gridRow: `2 / span ${lane + 1}`,
        marginInline: `calc(${50 / columns}% ${back ? '-' : '+'} ${offset}px)`,
      }}
    >
      <ChevronUp className={clsx('absolute -top-1 size-3.5', back ? '-left-[7.5px]' : '-right-[7.5px]')} />
      <span
        title={step.name}
        className={clsx(
          'absolute top-full left-1/2 mt-1 max-w-72 -translate-x-1/2 truncate text-xs',
          !held && 'text-muted',
        )}
      >
        {way} · {held ? 'held' : taken > 0 ? `taken ${timesOf(taken)}` : 'not taken'}
      </span>
    </div>
  );
}

interface StepGraphProps {
  run: Run;
  steps: StepOutline[];
  onChoose: (seq: number) => void;
}

/** A workflow's steps in a row, each with how it stands and what it has cost, and its loops beneath. */
export function StepGraph({ run, steps, onChoose }: StepGraphProps) {
  const { boxes, jumps } = layOutSteps(steps);
  const totals = new Map(run.steps.map((total) => [total.step, total]));
  const current = heldStep(run) ?? run.missing ?? (run.status === 'completed' ? null : run.step);
  if (boxes.length === 0) return null;
  return (
    <Diagram label="Steps" current={current} width={boxes.length * columnWidth + 16}>
      <div
        className={clsx(
          'grid min-w-min auto-rows-12 grid-rows-[auto] justify-center px-2 pt-9',
          jumps.length > 0 ? 'pb-4' : 'pb-9',
        )}
        style={{ gridTemplateColumns: `repeat(${boxes.length}, minmax(${columnWidth}px, 248px))` }}
      >
        {boxes.map((step, index) => {
          const total = totals.get(step.name);
          return (
            <div key={step.name} className="relative grid px-5" style={{ gridArea: `1 / ${index + 1}` }}>
              {index > 0 && (
                <span
                  className={clsx(
                    'absolute top-1/2 -left-5 h-px w-10 bg-current',
                    total ? 'text-muted' : 'text-line-strong',
                  )}
                >
                  <ChevronRight className="absolute -top-[6.5px] -right-1 size-3.5" />
                </span>
              )}
              <DiagramNode
                name={step.name}
                sort={stepSorts[step.kind]}
                {...stepWords(run, step, total)}
                current={step.name === current}
                onChoose={total && (() => onChoose(total.seq))}
              />
            </div>
          );
        })}
        {jumps.map((jump) => (
          <JumpLine
            key={jump.step.name}
            jump={jump}
            total={totals.get(jump.step.name)}
            held={jump.step.kind === 'goto' && jump.step.name === heldStep(run)}
          />
        ))}
      </div>
    </Diagram>
  );
}
