import { ChevronRight } from 'lucide-react';
import type { Attempt } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { Card } from '../ui/card.tsx';
import { formatTime } from '../ui/format.ts';
import { Stack } from '../ui/stack.tsx';

/** Each attempt's error, newest first; the newest stack starts open. */
export function AttemptErrors({ attempts }: { attempts: Wire<Attempt>[] }) {
  const failures = attempts.flatMap(({ error, finishedAt, worker }, index) =>
    error ? [{ error, finishedAt, worker, number: index + 1 }] : [],
  );
  if (failures.length === 0) return null;
  return (
    <Card title="Errors">
      <div className="divide-y">
        {failures.toReversed().map(({ error, finishedAt, worker, number }, index) => (
          <details key={number} open={index === 0} className="group">
            <summary className="flex list-none items-center gap-2 rounded-md px-4 py-2 -outline-offset-2 [&::-webkit-details-marker]:hidden">
              <ChevronRight className="size-3.5 shrink-0 text-muted transition-transform group-open:rotate-90" />
              <span className="shrink-0 font-medium tabular-nums">Attempt {number}</span>
              <bdi className="min-w-0 flex-1 truncate text-left font-mono text-bad text-xs">
                {error.message || error.name}
              </bdi>
              {finishedAt && (
                <span className="hidden shrink-0 text-muted tabular-nums @md:inline">
                  {worker && <span className="@max-2xl:hidden">{worker} · </span>}
                  {formatTime(finishedAt, 'second')}
                </span>
              )}
            </summary>
            <Stack error={error} />
          </details>
        ))}
      </div>
    </Card>
  );
}
