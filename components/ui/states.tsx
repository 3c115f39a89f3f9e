import type { ReactNode } from 'react';
import type { Wire } from '../data/api.ts';
import type { Live } from '../data/use-live.ts';

/** Says that there is nothing here, and why or what to do. */
export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1 px-4 py-9 text-center">
      <p className="font-medium">{title}</p>
      {children && <div className="wrap-anywhere text-balance text-muted">{children}</div>}
    </div>
  );
}

/** Something to type. */
export function Code({ children }: { children: ReactNode }) {
  return (
    <code className="rounded bg-well box-decoration-clone px-1 py-0.5 font-mono text-ink text-xs">
      {children}
    </code>
  );
}

const skeletonWidths = ['w-2/5', 'w-1/4', 'w-1/3', 'w-1/5'];

/** Stands in for data that has not come yet, or that could not be had. */
export function Pending({ error }: { error: Error | null }) {
  if (error) {
    return (
      <div role="alert" className="m-auto">
        <Empty title="This could not be loaded">
          <Sentence text={error.message} />
        </Empty>
      </div>
    );
  }
  return (
    <div role="status" aria-label="Loading" className="divide-y motion-safe:animate-pulse">
      {skeletonWidths.map((width) => (
        <div key={width} className="flex h-9 items-center justify-between px-4">
          <span className={`h-2.5 rounded-full bg-well ${width}`} />
          <span className="h-2.5 w-12 rounded-full bg-well" />
        </div>
      ))}
    </div>
  );
}

interface LoadedProps<Result> {
  live: Live<Result>;
  children: (data: Wire<Result>) => ReactNode;
}

/** Renders its children once there is data, however old. */
export function Loaded<Result>({ live, children }: LoadedProps<Result>) {
  return live.data === undefined ? <Pending error={live.error} /> : children(live.data);
}

/** A message from the server, with the commands that it quotes set as code. */
export function Sentence({ text }: { text: string }) {
  return text
    .split(/`((?:weir|select|rollback) [^`]+)`/)
    .map((part, index) => (index % 2 ? <Code key={part}>{part}</Code> : part));
}
