import { clsx } from 'clsx';
import { useId, useMemo } from 'react';
import type { StepTotal } from '@/lib/runs/read/types.ts';
import type { Outline, StateOutline } from '@/lib/runs/types.ts';
import { Diagram, DiagramNode, type NodeWords } from '../runs/diagram.tsx';
import { heldStep, lookOf, type Run, timesOf } from '../runs/run.ts';
import { countOf, formatNumber } from '../ui/format.ts';
import { type Arrow, box, layOutStates } from './state-layout.ts';

function stateWords(run: Run, { name }: StateOutline, total: StepTotal | undefined): NodeWords {
  if (heldStep(run) === name) return { tone: 'warn', status: 'Held' };
  if (name === run.step) {
    const { tone, label } = lookOf(run);
    return run.status === 'waiting' ? { tone: 'accent', status: 'Here now' } : { tone, status: label };
  }
  if (!total) return { tone: 'muted', status: 'Not reached' };
  const passed = total.passes > 1 ? `Passed ×${formatNumber(total.passes)}` : 'Passed';
  return { tone: 'good', status: total.cost > 0 ? `${passed} · ${countOf(total.cost, 'unit')}` : passed };
}

interface StateDiagramProps {
  run: Run;
  outline: Extract<Outline, { kind: 'machine' }>;
  onChoose: (seq: number) => void;
}

/** A machine's states and the ways between them, with the current state and the ways that it has taken. */
export function StateDiagram({ run, outline, onChoose }: StateDiagramProps) {
  const id = useId();
  const { width, height, states, arrows } = useMemo(
    () => layOutStates(outline.states, outline.initial),
    [outline],
  );
  const totals = new Map(run.steps.map((total) => [total.step, total]));
  const timesTaken = ({ from, to }: Arrow) =>
    run.moves.find((move) => move.from === from && move.to === to)?.times ?? 0;
  const keyOf = ({ from, to }: Arrow) => JSON.stringify([from, to]);

  return (
    <Diagram label="States" current={run.step} width={width}>
      <div className="relative mx-auto" style={{ width, height }}>
        <svg
          aria-hidden="true"
          width={width}
          height={height}
          fill="none"
          strokeWidth={1.25}
          strokeLinecap="round"
          strokeLinejoin="round"
        >
          {['taken', 'open'].map((look) => (
            <marker
              key={look}
              id={`${id}${look}`}
              viewBox="-8 -5 9 10"
              markerWidth={9}
              markerHeight={10}
              markerUnits="userSpaceOnUse"
              refX={0.5}
              orient="auto"
            >
              <path
                d="M-5,-3.5 L0,0 L-5,3.5"
                className={look === 'taken' ? 'stroke-accent' : 'stroke-line-strong'}
              />
            </marker>
          ))}
          {arrows.map((arrow) => (
            <path
              key={keyOf(arrow)}
              d={arrow.path}
              strokeDasharray={arrow.timed ? '3 4' : undefined}
              markerEnd={`url(#${id}${timesTaken(arrow) > 0 ? 'taken' : 'open'})`}
              className={timesTaken(arrow) > 0 ? 'stroke-accent' : 'stroke-line-strong'}
            />
          ))}
        </svg>
        {states.map(({ state, x, y }) => {
          const total = totals.get(state.name);
          return (
            <DiagramNode
              key={state.name}
              name={state.name}
              sort={state.final ? 'final' : state.entry && 'action'}
              {...stateWords(run, state, total)}
              current={state.name === run.step}
              onChoose={total && (() => onChoose(total.seq))}
              className="absolute"
              style={{ left: x - box.width / 2, top: y - box.height / 2, ...box }}
            />
          );
        })}
        {arrows.map((arrow) => {
          const times = timesTaken(arrow);
          return (
            <span
              key={keyOf(arrow)}
              title={`${arrow.label} · ${times > 0 ? `taken ${timesOf(times)}` : 'not taken'}`}
              className={clsx(
                'absolute -translate-1/2 truncate rounded-sm bg-card px-1 text-xs',
                times === 0 && 'text-muted',
              )}
              style={{ left: arrow.x, top: arrow.y, maxWidth: arrow.labelWidth }}
            >
              <span className="sr-only">
                From {arrow.from} to {arrow.to}:{' '}
              </span>
              {arrow.label}
            </span>
          );
        })}
      </div>
    </Diagram>
  );
}
