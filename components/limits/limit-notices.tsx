import type { Limits } from '@/lib/limits/types.ts';
import { limitedPath } from '../data/paths.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { countOf, formatLimit, formatTime } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Notice } from '../ui/notice.tsx';
import { Sentence } from '../ui/states.tsx';
import { Note, OverrideNotice } from './override-notice.tsx';
import { formatRate, limitFields } from './read-limit.ts';
import { isPatternName, type Subject } from './subject.ts';
import { describeWait, isHeld } from './wait-reasons.ts';
import { WaitingAgeNote } from './waiting-age.tsx';

const formatField = (limits: Limits, field: keyof Limits) =>
  field === 'rateLimit' ? formatRate(limits.rateLimit) : formatLimit(limits[field]);

/** Always one sentence, so that a backlog that comes and goes does not move the screen. */
function FlowNotice({ scope, status }: Subject) {
  const { heldBackBy, waiting, running } = status;
  if (status.paused) {
    return (
      <Notice tone="muted" label="Paused">
        Nothing starts until {status.pausedUntil ? <b>{formatTime(status.pausedUntil)}</b> : 'it is resumed'}.{' '}
        {countOf(waiting, 'job')} waiting.
        <Note text={status.pauseNote} />
      </Notice>
    );
  }
  if (!heldBackBy || !isHeld(heldBackBy.reason)) {
    return running + waiting > 0 ? (
      <Notice tone="good" label="Flowing">
        Nothing holds this {scope} back.
      </Notice>
    ) : (
      <Notice tone="muted" label="Idle">
        No job is waiting or running.
      </Notice>
    );
  }
  const { blocker, message } = heldBackBy;
  return (
    <Notice
      {...describeWait(heldBackBy)}
      actions={
        blocker &&
        blocker.scope !== scope && (
          <ButtonLink href={limitedPath(blocker.scope, blocker.name)}>Open {blocker.scope}</ButtonLink>
        )
      }
    >
      <span className="text-muted">Oldest job:</span> <Sentence text={message} />
    </Notice>
  );
}

function PatternNotice({ scope, status }: Subject) {
  if (isPatternName(status.name)) {
    return (
      <Notice tone="muted" label="Pattern">
        Each {scope} that matches gets limits of its own: cost budget <b>{formatLimit(status.costBudget)}</b>,
        concurrency limit <b>{formatLimit(status.concurrencyLimit)}</b>, rate limit{' '}
        <b>{formatRate(status.rateLimit)}</b>. Pausing this pauses them all.
      </Notice>
    );
  }
  return (
    status.pattern && (
      <Notice tone="muted" label="Pattern">
        It takes settings from{' '}
        <NameLink inSentence href={limitedPath(scope, status.pattern)} name={status.pattern} />.
      </Notice>
    )
  );
}

/** What holds a queue or group back, and how its limits differ from the config's. */
export function LimitNotices({ scope, status }: Subject) {
  return (
    <>
      <Card label="Status" className="divide-y">
        {(status.paused || !isPatternName(status.name)) && <FlowNotice scope={scope} status={status} />}
        <PatternNotice scope={scope} status={status} />
        <OverrideNotice
          status={status}
          settings={(['costBudget', 'concurrencyLimit', 'rateLimit'] as const).map((field) => ({
            field,
            label: limitFields[field].label,
            value: formatField(status, field),
            defaultValue: formatField(status.defaults, field),
          }))}
        />
      </Card>
      <WaitingAgeNote of={status} />
    </>
  );
}
