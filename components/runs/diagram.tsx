import { clsx } from 'clsx';
import { type CSSProperties, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { Card } from '../ui/card.tsx';
import { Status, type Tone } from '../ui/status.tsx';

interface DiagramProps {
  label: string;
  /** The node to keep in view. */
  current: string | null;
  /** The width that the drawing wants. It shrinks a little to fit before it scrolls. */
  width: number;
  children: ReactNode;
}

/** A dotted canvas that scrolls sideways to the node that the run is in. */
export function Diagram({ label, current, width, children }: DiagramProps) {
  const canvas = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(Number.POSITIVE_INFINITY);
  const fit = Math.floor((100 * room) / width) / 100;
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect.width));
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of room moves the node.
  useEffect(() => {
    const node = current !== null && canvas.current?.querySelector('[aria-current=step]');
    if (!node || !canvas.current) return;
    const [outer, inner] = [canvas.current.getBoundingClientRect(), node.getBoundingClientRect()];
    if (inner.left >= outer.left && inner.right <= outer.right) return;
    canvas.current.scrollLeft += inner.left + inner.width / 2 - (outer.left + outer.width / 2);
  }, [current, room]);
  return (
    <Card label={label}>
      <div
        ref={canvas}
        className="overflow-x-auto rounded-card bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-size-[16px_16px]"
      >
        <div style={{ zoom: fit >= 0.8 && fit < 1 ? fit : 1 }}>{children}</div>
      </div>
    </Card>
  );
}

/** What a node says about its step or state. */
export interface NodeWords {
  tone: Tone;
  status: string;
  footnote?: string;
}

const frames: Record<Tone, string> = {
  accent: 'border-accent',
  warn: 'border-warn',
  bad: 'border-bad',
  good: 'border-good',
  muted: 'border-muted',
};

interface DiagramNodeProps extends NodeWords {
  name: string;
  /** What sort of step or state it is. */
  sort?: string;
  current: boolean;
  /** Shows its latest transition; undefined if it has none. */
  onChoose: (() => void) | undefined;
  className?: string;
  style?: CSSProperties;
}

/** A step or a state. */
export function DiagramNode(props: DiagramNodeProps) {
  const { name, sort, tone, status, footnote, current, onChoose, className, style } = props;
  return (
    <button
      type="button"
      title={name}
      aria-current={current ? 'step' : undefined}
      aria-disabled={!onChoose}
      onClick={onChoose}
      style={style}
      className={clsx(
        'flex min-w-0 flex-col justify-center rounded-lg border bg-card px-3 py-2 text-left transition-colors aria-disabled:cursor-default!',
        current ? frames[tone] : onChoose && 'hover:border-line-strong',
        className,
      )}
    >
      <span className="max-w-full truncate">
        <bdi className="font-semibold">{name}</bdi> <span className="text-muted">{sort}</span>
      </span>{' '}
      <Status tone={tone}>{status}</Status>{' '}
      {footnote && (
        <span title={footnote} className="max-w-full truncate text-muted">
          {footnote}
        </span>
      )}
    </button>
  );
}
