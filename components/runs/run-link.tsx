import { clsx } from 'clsx';
import Link from 'next/link';
import type { RunRef } from '@/lib/runs/read/types.ts';
import { Status } from '../ui/status.tsx';
import { type ListedRun, lookOf, runPath } from './run.ts';

/** `research-run #4812`. A long name is cut short, and the number never is. */
export function RunLink({ run, inSentence }: { run: RunRef; inSentence?: boolean }) {
  return (
    <Link
      href={runPath(run)}
      prefetch={false}
      title={`${run.name} #${run.id}`}
      className={clsx(
        'group min-w-0 gap-1 rounded-sm',
        inSentence ? 'inline-flex max-w-[min(100%,20rem)] font-semibold text-ink' : 'flex w-fit max-w-full',
      )}
    >
      <bdi
        className={clsx(
          'truncate decoration-line-strong underline-offset-4 group-hover:underline',
          !inSentence && 'font-medium',
        )}
      >
        {run.name}
      </bdi>{' '}
      <span className={clsx('shrink-0', !inSentence && 'text-muted')}>#{run.id}</span>
    </Link>
  );
}

/** A run's status as a dot and a word. */
export function RunStatusLabel({ run }: { run: ListedRun }) {
  const { tone, label } = lookOf(run);
  return (
    <Status tone={tone} className="align-top">
      {label}
    </Status>
  );
}
