import { clsx } from 'clsx';
import { createContext, type ReactNode, use } from 'react';
import { blank } from '../ui/blank.tsx';
import { formatSpan, formatTime, none } from '../ui/format.ts';
import type { Tone } from '../ui/status.tsx';

/** The stretch of time that the waterfall's width stands for. What is still open lasts until `end`. */
export const TimeScale = createContext({ start: 0, end: 0 });

/** When something was there, and when within that it was running. Null ends are still open. */
export interface Span {
  from: string;
  startedAt: string | null;
  finishedAt: string | null;
  to: string | null;
  tone: Tone;
}

const fills: Record<Tone, string> = {
  accent: 'bg-accent',
  good: 'bg-accent',
  bad: 'bg-bad',
  warn: 'bg-warn',
  muted: 'bg-muted',
};

/** The waterfall's cells. */
export const cells = {
  number: 'w-(--number-width) pl-4 text-left text-muted',
  name: 'pr-2 text-left @md:w-[34%]',
  timeline: 'w-[18%] text-left @md:w-auto',
  took: 'hidden w-24 text-right @md:table-cell',
  cost: 'w-13 text-right @2xl:w-18',
  total: 'w-16 pr-4 text-right @2xl:w-22',
};

interface WaterfallRowProps {
  number?: ReactNode;
  span: Span;
  cost?: string;
  total?: string;
  /** A branch: what took time is its running, not its wait. */
  minor?: boolean;
  selected?: boolean;
  onClick?: () => void;
  children: ReactNode;
}

/** One line of the waterfall. */
export function WaterfallRow({
  number,
  span,
  cost,
  total,
  minor,
  selected,
  onClick,
  children,
}: WaterfallRowProps) {
  const { start, end } = use(TimeScale);
  const timeOf = (at: string | null) => (at === null ? end : Date.parse(at));
  const share = (at: string | null) => Math.min(1, Math.max(0, (timeOf(at) - start) / (end - start || 1)));
  const bar = (label: string, from: string, to: string | null, fill: string) => (
    <span
      title={`${label} ${formatSpan(timeOf(to) - timeOf(from))}, from ${formatTime(from, 'second')}`}
      className={clsx('absolute h-2 min-w-0.75 rounded-xs', fill)}
      style={{ left: `${share(from) * 100}%`, width: `${(share(to) - share(from)) * 100}%` }}
    />
  );
  const since = minor ? span.startedAt : span.from;
  const took = since === null ? 0 : timeOf(span.to) - timeOf(since);
  return (
    <tr
      onClick={onClick}
      className={clsx(
        'h-8 pointer-coarse:h-9',
        onClick && 'cursor-pointer',
        selected ? 'bg-hover shadow-[inset_2px_0_var(--color-accent)]' : 'hover:bg-hover',
      )}
    >
      <td className={cells.number}>{number}</td>
      <td className={clsx(cells.name, minor && 'pl-4.5')}>{children}</td>
      <td className={cells.timeline}>
        <div className="relative mr-1 flex h-4 items-center">
          {bar('In all', span.from, span.to, 'bg-line-strong')}
          {span.startedAt && bar('Ran for', span.startedAt, span.finishedAt, fills[span.tone])}
        </div>
      </td>
      <td className={cells.took}>{took > 0 ? formatSpan(took) : blank}</td>
      <td className={clsx(cells.cost, (minor || cost === none) && 'text-muted')}>{cost}</td>
      <td className={clsx(cells.total, 'text-muted')}>{total}</td>
    </tr>
  );
}

/** A line across the whole waterfall, indented under a transition. */
export function WaterfallNote({ children }: { children: ReactNode }) {
  return (
    <tr className="h-8">
      <td />
      <td colSpan={4} className="py-1 pl-4.5 text-muted">
        {children}
      </td>
      <td className="hidden @md:table-cell" />
    </tr>
  );
}
