import { mostMissed, type Tick } from '@/lib/schedules/types.ts';
import type { Wire } from '../data/api.ts';
import { stateLooks } from '../jobs/job-states.ts';
import { statusLooks } from '../runs/run.ts';
import { countOf } from '../ui/format.ts';
import { Status, type Tone } from '../ui/status.tsx';

const outcomeLooks: Record<Tick['outcome'], { label: string; tone: Tone }> = {
  fired: { label: 'Fired', tone: 'muted' },
  skipped: { label: 'Skipped', tone: 'muted' },
  failed: { label: 'Not started', tone: 'bad' },
  requested: { label: 'Asked for', tone: 'warn' },
};

const looks = { ...statusLooks, ...stateLooks, scheduled: { label: 'Retrying', tone: 'warn' } } as const;

/** How a tick went: where its job or run is now, or why it has none. */
export function TickStatus({ tick: { outcome, state, error } }: { tick: Wire<Tick> }) {
  const { label, tone } = state ? looks[state] : outcomeLooks[outcome];
  return (
    <Status tone={tone} title={error ?? undefined}>
      {label}
    </Status>
  );
}

/** `3 missed ticks`; past the most that are counted, it says so. */
export const missedTicks = (count: number): string =>
  `${count >= mostMissed ? 'at least ' : ''}${countOf(count, 'missed tick')}`;

/** `Sat, Jan 2, 02:30` on the clocks of a zone, with the year and the seconds only where they matter. */
export function formatInZone(at: string, timeZone?: string): string {
  const date = new Date(at);
  return date.toLocaleString('en-US', {
    timeZone,
    weekday: 'short',
    year: date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    second: date.getSeconds() === 0 ? undefined : '2-digit',
    hourCycle: 'h23',
  });
}
