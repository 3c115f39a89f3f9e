import type { Transition } from '@/lib/runs/read/types.ts';
import type { Wire } from '../data/api.ts';
import { countOf, isolate } from '../ui/format.ts';
import type { Tone } from '../ui/status.tsx';
import { passName, withoutStep } from './run.ts';

/** How the waterfall words a transition: what it is, what else to know, and what went wrong. */
export interface TransitionWords {
  name: string;
  remark: string;
  trouble?: { text: string; tone: Tone };
}

function remarkOf({ kind, items, pass, to, event, timer }: Wire<Transition>): (string | false)[] {
  const again = pass > 1 && passName(pass);
  switch (kind) {
    case 'forEach':
      return [countOf(items, 'item'), again];
    case 'parallel':
      return [`${items} in parallel`, again];
    case 'startWorkflows':
      return [countOf(items, 'run'), again];
    case 'goto':
      return [`goes to ${isolate(to ?? '')}`];
    case 'waitForSignal':
      return ['signal', again];
    case 'sleep':
      return ['sleep', again];
    case 'state':
      return [timer ? 'by its timer' : event !== undefined && `on ${isolate(event)}`];
    case 'compensate':
      return ['compensation'];
    case 'rewind':
      return [`goes back to ${isolate(to ?? 'the start')}`];
    default:
      return [kind === 'step' && again];
  }
}

function troubleOf({
  kind,
  step,
  outcome,
  error,
  reason,
  to,
  failures,
}: Wire<Transition>): TransitionWords['trouble'] {
  if (kind === 'rejected') return { text: reason ? `rejected: ${reason}` : 'rejected', tone: 'warn' };
  if (outcome === 'failed') return { text: withoutStep(error?.message ?? '', step) || 'failed', tone: 'bad' };
  if (outcome === 'cancelled') return { text: 'cancelled', tone: 'muted' };
  if (outcome === 'timed_out' && kind !== 'state') {
    return { text: to === undefined ? 'timed out' : `timed out, goes to ${isolate(to)}`, tone: 'warn' };
  }
  return failures > 0 ? { text: 'retried', tone: 'warn' } : undefined;
}

/** A transition in words. */
export function wordsOf(transition: Wire<Transition>): TransitionWords {
  const { kind, step, event } = transition;
  return {
    name: (kind === 'rejected' ? event : kind === 'rewind' ? 'retry' : step) ?? kind,
    remark: remarkOf(transition).filter(Boolean).join(', '),
    trouble: troubleOf(transition),
  };
}
