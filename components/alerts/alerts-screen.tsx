'use client';

import type { Alert, AlertSettings } from '@/lib/alerts/types.ts';
import type { Page } from '@/lib/jobs/types.ts';
import { useLive } from '../data/use-live.ts';
import { ActionButton } from '../shell/actor.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { Loaded } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { Channels, NoChannel } from './channels.tsx';
import { Deliveries, PastAlerts } from './history.tsx';
import { OpenAlerts } from './open-alerts.tsx';
import { SilenceDialog, Silences } from './silences.tsx';
import { Thresholds } from './thresholds.tsx';

const mostOpen = 200;

/** Was anyone told? */
export function AlertsScreen() {
  const open = useLive<Page<Alert>>('/alerts', { state: 'open', limit: mostOpen });
  const settings = useLive<AlertSettings>('/alerts/settings').data;
  return (
    <>
      <ScreenHeader title="Alerts">
        <SilenceDialog trigger={<ActionButton>Silence…</ActionButton>} />
      </ScreenHeader>
      {settings?.channels.length === 0 && <NoChannel />}
      {settings && <Silences silences={settings.silences} />}
      <Card
        title={open.data?.nextCursor ? `The newest ${mostOpen} open alerts` : 'Open alerts'}
        aside={
          settings?.checkedAt && (
            <span>
              Checked <RelativeTime at={settings.checkedAt} />
            </span>
          )
        }
      >
        <Loaded live={open}>{({ items }) => <OpenAlerts alerts={items} />}</Loaded>
      </Card>
      {settings && settings.channels.length > 0 && <Channels channels={settings.channels} />}
      <Deliveries />
      <PastAlerts />
      {settings && <Thresholds thresholds={settings.thresholds} />}
    </>
  );
}
