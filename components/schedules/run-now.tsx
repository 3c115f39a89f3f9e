import type { Tick } from '@/lib/schedules/types.ts';
import { api } from '../data/api.ts';
import { schedulePath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import type { ButtonProps } from '../ui/button.tsx';
import { isolate } from '../ui/format.ts';

/** Runs a schedule once, outside its cron. */
export function RunNow({ name, ...button }: { name: string } & ButtonProps) {
  const run = useChange({
    async run() {
      const tick = await api.post<Tick>(schedulePath(name, '/run'));
      if (tick.outcome === 'failed') throw new Error(`${isolate(name)} could not be started. ${tick.error}`);
      return tick;
    },
    done: ({ outcome, jobId, runId }) =>
      outcome === 'fired'
        ? `Started ${isolate(name)} as ${jobId ? `job #${jobId}` : `run #${runId}`}.`
        : `${isolate(name)} starts as soon as a worker takes it.`,
  });
  return (
    <ActionButton
      aria-label={`Run now: ${name}`}
      busy={run.isPending}
      // The second click of a double click would run it twice.
      onClick={(event) => event.detail < 2 && run.mutate()}
      {...button}
    >
      Run now
    </ActionButton>
  );
}
