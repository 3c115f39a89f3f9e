import type { ReactNode } from 'react';
import { Card } from './card.tsx';

/** A card of details. */
export function Facts({ children }: { children: ReactNode }) {
  return (
    <Card title="Details">
      <dl className="px-4 py-2">{children}</dl>
    </Card>
  );
}

/** One line of a list of details; nothing if it has no value. */
export function Fact({ label, children }: { label: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <div className="grid grid-cols-[7rem_minmax(0,1fr)] gap-2 py-1.5">
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}
