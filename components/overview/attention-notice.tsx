import type { ComponentProps } from 'react';
import type { Scope } from '@/lib/limits/types.ts';
import type { Attention } from '@/lib/overview/types.ts';
import type { Wire } from '../data/api.ts';
import { failuresPath, jobsPath, limitedPath, poolPath } from '../data/paths.ts';
import { RetryFailed } from '../jobs/retry-failed.tsx';
import { EditLimits } from '../limits/limits-dialog.tsx';
import { scopeTitles } from '../limits/subject.ts';
import { ButtonLink } from '../ui/button.tsx';
import { countOf, formatBytes, formatDuration, formatNumber, formatTime } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Notice } from '../ui/notice.tsx';
import { Code } from '../ui/states.tsx';
import { AlertedNotice } from './alerted-notice.tsx';

/** One thing that needs attention: its sentence and the action that fixes it. */
export function AttentionNotice({ item }: { item: Wire<Attention> }) {
  switch (item.kind) {
    case 'failing':
      return (
        <Notice
          tone="bad"
          label="Failing"
          actions={
            <>
              <ButtonLink href={failuresPath({ name: item.name })}>Inspect</ButtonLink>
              <RetryFailed filter={{ name: item.name }}>Retry {formatNumber(item.jobs)}</RetryFailed>
            </>
          }
        >
          <b>
            {formatNumber(item.jobs)} <bdi>{item.name}</bdi> {item.jobs === 1 ? 'job' : 'jobs'}
          </b>{' '}
          failed since {formatTime(item.since)}
          {item.jobs > 1 && ', the last'} with <bdi className="font-mono text-xs">{item.error}</bdi>
        </Notice>
      );
    case 'at_budget':
      return (
        <BudgetNotice tone="warn" label="At budget" scope={item.scope} name={item.name}>
          is full and holds back {countOf(item.waiting, 'job')}, the oldest for{' '}
          {formatDuration(item.oldestWaitMs)}.{' '}
          <span className="text-muted">More workers would not help.</span>
        </BudgetNotice>
      );
    case 'at_rate':
      return (
        <BudgetNotice tone="warn" label="At its rate" action="Edit rate" scope={item.scope} name={item.name}>
          is at its rate limit and holds back {countOf(item.waiting, 'job')}, the oldest for{' '}
          {formatDuration(item.oldestWaitMs)}.{' '}
          <span className="text-muted">More workers would not help.</span>
        </BudgetNotice>
      );
    case 'exceeds_rate':
      return (
        <BudgetNotice tone="bad" label="Too costly" action="Edit rate" scope={item.scope} name={item.name}>
          has a rate limit of {countOf(item.rateUnits, 'unit')}, too small for {countOf(item.jobs, 'job')}{' '}
          costing up to {formatNumber(item.costUnits)}.{' '}
          <span className="text-muted">Other jobs are not held up.</span>
        </BudgetNotice>
      );
    case 'exceeds_budget':
      return (
        <BudgetNotice tone="bad" label="Too costly" scope={item.scope} name={item.name}>
          has a budget of {formatNumber(item.costBudget)}, too small for {countOf(item.jobs, 'job')} costing
          up to {formatNumber(item.costUnits)}.{' '}
          <span className="text-muted">Other jobs are not held up.</span>
        </BudgetNotice>
      );
    case 'never_fits':
      return (
        <Notice
          tone="bad"
          label="Too big"
          actions={<ButtonLink href={jobsPath({ state: 'waiting', name: item.name })}>Inspect</ButtonLink>}
        >
          <b>
            <bdi>{item.name}</bdi>
          </b>{' '}
          declares {formatBytes(item.needBytes)} of memory and no worker has room for more than{' '}
          {formatBytes(item.roomBytes)}, with {countOf(item.waiting, 'job')} waiting.{' '}
          <span className="text-muted">Give its pool more memory, or declare less.</span>
        </Notice>
      );
    case 'start_failed':
      return (
        <Notice
          tone="bad"
          label="Cannot start"
          actions={<ButtonLink href={poolPath(item.pool)}>Open pool</ButtonLink>}
        >
          Pool <NameLink inSentence href={poolPath(item.pool)} name={item.pool} /> cannot start a worker on{' '}
          <bdi>{item.host}</bdi>: <bdi className="font-mono text-xs">{item.error.split('\n')[0]}</bdi>
        </Notice>
      );
    case 'no_handler':
      return (
        <Notice
          tone="bad"
          label="No handler"
          actions={<ButtonLink href={jobsPath({ state: 'waiting', name: item.name })}>Inspect</ButtonLink>}
        >
          No live worker knows{' '}
          <b>
            <bdi>{item.name}</bdi>
          </b>
          , with {countOf(item.waiting, 'job')} waiting.{' '}
          <span className="text-muted">Deploy its definition, or cancel them.</span>
        </Notice>
      );
    case 'no_worker':
      return (
        <Notice
          tone="bad"
          label="No worker"
          actions={<ButtonLink href={jobsPath({ state: 'waiting', queue: item.queue })}>Inspect</ButtonLink>}
        >
          No live worker serves queue{' '}
          <NameLink inSentence href={limitedPath('queue', item.queue)} name={item.queue} />, with{' '}
          {countOf(item.waiting, 'job')} waiting.{' '}
          <span className="text-muted">
            Start one with <Code>weir work</Code>.
          </span>
        </Notice>
      );
    default:
      return <AlertedNotice item={item} />;
  }
}

type BudgetNoticeProps = Omit<ComponentProps<typeof Notice>, 'actions'> & {
  scope: Scope;
  name: string;
  action?: string;
};

/** A sentence that begins with a queue or group, and ends in editing its limits. */
function BudgetNotice({ scope, name, action = 'Edit budget', children, ...notice }: BudgetNoticeProps) {
  return (
    <Notice
      {...notice}
      actions={
        <EditLimits scope={scope} name={name}>
          {action}
        </EditLimits>
      }
    >
      {scopeTitles[scope]} <NameLink inSentence href={limitedPath(scope, name)} name={name} /> {children}
    </Notice>
  );
}
