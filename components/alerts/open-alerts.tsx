import { useMemo } from 'react';
import { alertKinds, alertRules } from '@/lib/alerts/kinds.ts';
import type { Alert } from '@/lib/alerts/types.ts';
import type { Wire } from '../data/api.ts';
import { ActionButton } from '../shell/actor.tsx';
import { ButtonLink } from '../ui/button.tsx';
import { useFold } from '../ui/fold.tsx';
import { Notice } from '../ui/notice.tsx';
import { Offer } from '../ui/offer.tsx';
import { Sentence } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { useStillRows } from '../ui/use-still-rows.ts';
import { SilenceDialog } from './silences.tsx';

const shownAtFirst = 6;

/** Work is late or held in these, and not stopped or lost. */
const warnings: Alert['kind'][] = ['over_budget', 'old_transaction', 'long_wait'];

const rank = ({ kind, silenced }: Wire<Alert>) => (silenced ? alertKinds.length : alertKinds.indexOf(kind));

/** Who has heard of an alert. */
export function Told({ alert: { told, untold, silenced } }: { alert: Wire<Alert> }) {
  const reached = told.length > 0 && `Told ${told.join(', ')}`;
  if (untold.length === 0) return <bdi>{reached || (silenced ? 'Silenced' : 'Nobody was told')}</bdi>;
  return (
    <bdi>
      {reached && `${reached}; `}
      <span className="text-warn">
        {reached ? 'not' : 'Not'} delivered to {untold.join(', ')}
      </span>
    </bdi>
  );
}

function OpenAlert({ alert, gone }: { alert: Wire<Alert>; gone: boolean }) {
  const { kind, subject, silenced } = alert;
  const tone = silenced || gone ? 'muted' : warnings.includes(kind) ? 'warn' : 'bad';
  return (
    <li className="grid grid-cols-[1fr_auto] items-start gap-x-3 gap-y-1 px-4 py-2.5 @2xl:grid-cols-[9.5rem_1fr_auto]">
      <Status tone={tone} className="min-h-7.5">
        {gone ? 'Resolved' : alertRules[kind].label}
      </Status>
      <div className="wrap-anywhere order-last col-span-2 grid min-w-0 gap-0.5 @2xl:order-none @2xl:col-span-1 @2xl:pt-1.25">
        <h3 className="font-semibold">{alert.title}</h3>
        <p>
          <Sentence text={alert.text} />
        </p>
        <p className="text-muted text-xs">
          Opened <RelativeTime at={alert.openedAt} /> · <Told alert={alert} />
          {silenced && alert.told.length + alert.untold.length > 0 && ' · Silenced'}
        </p>
      </div>
      <div className="flex gap-2">
        {!silenced && (
          <SilenceDialog
            kind={kind}
            subject={subject}
            trigger={<ActionButton aria-label={`Silence: ${alert.title}`}>Silence</ActionButton>}
          />
        )}
        <ButtonLink href={alert.path} aria-label={`Inspect: ${alert.title}`}>
          Inspect
        </ButtonLink>
      </div>
    </li>
  );
}

/** The alerts that are open, the most urgent first, each with who was told and the way to its cause. */
export function OpenAlerts({ alerts }: { alerts: Wire<Alert>[] }) {
  const sorted = useMemo(() => alerts.toSorted((a, b) => rank(a) - rank(b)), [alerts]);
  const { rows, offered, catchUp } = useStillRows(sorted, ({ id }) => id);
  const { shown, toggle } = useFold(rows, shownAtFirst);
  if (rows.length === 0) {
    return (
      <Notice tone="good" label="All clear">
        No alert is open.
      </Notice>
    );
  }
  return (
    <div data-still className="relative">
      {offered > 0 && <Offer count={offered} onAccept={catchUp} />}
      <ul className="divide-y">
        {shown.map(({ key, item, gone }) => (
          <OpenAlert key={key} alert={item} gone={gone} />
        ))}
      </ul>
      {toggle}
    </div>
  );
}
