import type { DatabaseStatus } from '@/lib/database/types.ts';
import { endHolder } from '@/lib/database/wording.ts';
import type { Wire } from '../data/api.ts';
import { Card } from '../ui/card.tsx';
import { formatDuration, formatNumber } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Code } from '../ui/states.tsx';
import { HolderSentence } from './holder.tsx';

const crowdedShare = 0.9;

/** The screen's answer: what is wrong with Postgres or its upkeep, if anything. */
export function DatabaseNotices({ status }: { status: Wire<DatabaseStatus> }) {
  const { transactions, tasks, listen, connections, switchedOff, standby } = status;
  const failing = tasks.filter(
    ({ state, failedAt, succeededAt }) => state !== 'ok' && failedAt && failedAt > (succeededAt ?? ''),
  );
  const stalled = tasks.filter((task) => task.state === 'stalled' && !failing.includes(task));
  const notices = [
    standby && (
      <Notice key="standby" tone="bad" label="Read-only">
        This server is a standby. Point <Code>DATABASE_URL</Code> at the primary.
      </Notice>
    ),
    ...transactions
      .filter(({ old }) => old)
      .map((holder) => (
        <Notice key={`${holder.type} ${holder.id}`} tone="warn" label="Old transaction">
          <HolderSentence holder={holder} /> Finish it, or run <Code>{endHolder(holder)}</Code>
        </Notice>
      )),
    ...failing.map(({ name, error }) => (
      <Notice key={`task ${name}`} tone="bad" label="Failing">
        Maintenance task <b>{name}</b> failed with <bdi className="font-mono text-xs">{error}</bdi>
      </Notice>
    )),
    stalled.length > 0 && (
      <Notice key="stalled" tone="bad" label="Stalled">
        Maintenance is {formatDuration(Math.max(...stalled.map(({ overdueMs }) => overdueMs)))} overdue. Check
        that <Code>weir work</Code> is running, and that no lock holds it up.
      </Notice>
    ),
    connections.used >= connections.max * crowdedShare && (
      <Notice key="connections" tone="warn" label="Crowded">
        {formatNumber(connections.used)} of {formatNumber(connections.max)} connections are in use, so pools
        may fail to grow. Raise <Code>max_connections</Code>, or add a pooler.
      </Notice>
    ),
    ...switchedOff.map((name) => (
      <Notice key={name} tone="warn" label="Switched off">
        With <Code>{name}</Code> off,{' '}
        {name === 'autovacuum' ? 'dead rows pile up and slow the queue' : 'a crash can lose accepted jobs'}.
        Turn it on.
      </Notice>
    )),
    !listen.working && (
      <Notice key="listen" tone="warn" label="Polling">
        LISTEN does not work over this connection, so jobs start at the next poll.{' '}
        <span className="text-muted">For instant starts, bypass the pooler or use its session mode.</span>
      </Notice>
    ),
  ].filter(Boolean);
  return (
    <Card label="Verdict" className="divide-y">
      {notices.length > 0 ? (
        notices
      ) : (
        <Notice tone="good" label="Healthy">
          Postgres is not the problem: no transaction is old, LISTEN works and no maintenance is overdue.
        </Notice>
      )}
    </Card>
  );
}
