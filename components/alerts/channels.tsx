import { useMutation, useQueryClient } from '@tanstack/react-query';
import { toast } from 'sonner';
import type { ChannelStatus, Delivery } from '@/lib/alerts/types.ts';
import { api, type Wire } from '../data/api.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Card } from '../ui/card.tsx';
import { isolate } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Code } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';

const typeLabels = { webhook: 'Signed webhook', slack: 'Slack', email: 'Email' };

function SendTest({ channel }: { channel: string }) {
  const client = useQueryClient();
  const test = useMutation({
    mutationFn: () => api.post<Delivery[]>('/alerts/test', { channel }),
    onSuccess([sent]) {
      if (sent?.error) toast.error(`${isolate(channel)}: ${sent.error}`);
      else toast(`The test reached ${isolate(channel)}.`);
    },
    onError: (error) => toast.error(error.message),
    onSettled: () => void client.invalidateQueries({ queryKey: ['live'] }),
  });
  return (
    <ActionButton
      aria-label={`Send a test to ${channel}`}
      busy={test.isPending}
      onClick={() => test.mutate()}
    >
      {test.isPending ? 'Sending…' : 'Send a test'}
    </ActionButton>
  );
}

/** Shown while alerts have nowhere to go. */
export function NoChannel() {
  return (
    <Card label="Channels">
      <Notice tone="warn" label="No channel">
        Alerts show only here, and nobody is told. Add a webhook, Slack or email to the config and restart the
        workers: <Code>{"alerts: { channels: [{ type: 'slack', url }] }"}</Code>
      </Notice>
    </Card>
  );
}

/** Where alerts go, and whether they get there. Only a channel's name and type ever leave the server. */
export function Channels({ channels }: { channels: Wire<ChannelStatus>[] }) {
  return (
    <Card title="Channels">
      <ul className="divide-y">
        {channels.map(({ name, type, deliveredAt, error }) => (
          <li key={name}>
            <Notice
              className="@2xl:grid-cols-[9.5rem_1fr_auto]!"
              tone={error ? 'bad' : deliveredAt ? 'good' : 'muted'}
              label={error ? 'Failing' : deliveredAt ? 'Working' : 'Untried'}
              actions={<SendTest channel={name} />}
            >
              <b>
                <bdi>{name}</bdi>
              </b>{' '}
              <span className="text-muted">
                · {typeLabels[type]}
                {deliveredAt && (
                  <>
                    , last reached <RelativeTime at={deliveredAt} />
                  </>
                )}
              </span>
              {error && <span className="block">{error}</span>}
            </Notice>
          </li>
        ))}
      </ul>
    </Card>
  );
}
