'use client';

import type { DatabaseStatus } from '@/lib/database/types.ts';
import type { Wire } from '../data/api.ts';
import { useLive } from '../data/use-live.ts';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { formatDuration, formatNumber } from '../ui/format.ts';
import { MeterBar } from '../ui/meter.tsx';
import { Stat, StatStrip } from '../ui/stat-strip.tsx';
import { Code, Empty, Pending } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { formatSize, tableColumns, taskColumns, transactionColumns } from './columns.tsx';
import { DatabaseNotices } from './database-notices.tsx';

type Status = Wire<DatabaseStatus>;

function Stats({ status }: { status: Status }) {
  const { tables, transactions, connections, listen } = status;
  const total = (field: 'bytes' | 'deadRows' | 'liveRows') =>
    tables.reduce((sum, table) => sum + table[field], 0);
  const [oldest] = transactions;
  return (
    <StatStrip>
      <Stat label="Weir’s tables" value={formatSize(total('bytes'))}>
        On Postgres {status.version}
      </Stat>
      <Stat label="Dead rows" value={formatNumber(total('deadRows'))}>
        Beside about {formatNumber(total('liveRows'))} live
      </Stat>
      <Stat
        label="Oldest transaction"
        value={oldest ? (oldest.ageMs === null ? 'Unknown' : formatDuration(oldest.ageMs)) : '<1 s'}
      >
        <bdi className="truncate">
          {oldest ? (oldest.application ?? oldest.user ?? oldest.id) : 'Only queries in passing'}
        </bdi>
      </Stat>
      <Stat label="LISTEN" value={listen.working ? 'Working' : 'Not working'}>
        {listen.working ? `${formatDuration(listen.roundTripMs)} there and back` : 'Workers poll instead'}
      </Stat>
      <Stat
        label="Connections"
        value={formatNumber(connections.used)}
        unit={`of ${formatNumber(connections.max)}, ${formatNumber(connections.weir)} Weir’s`}
      >
        <MeterBar used={connections.used} limit={connections.max} />
      </Stat>
    </StatStrip>
  );
}

function Report({ status }: { status: Status }) {
  return (
    <>
      <DatabaseNotices status={status} />
      <Stats status={status} />
      <Card label="Open transactions">
        <Table
          titled
          label="Open transactions"
          columns={transactionColumns}
          items={status.transactions}
          keyOf={({ type, id }) => `${type} ${id}`}
          empty={<p className="px-4 py-2.5 text-muted">None has been open for more than a second.</p>}
        />
      </Card>
      <Card label="Tables">
        <Table
          titled
          label="Tables"
          columns={tableColumns}
          items={status.tables}
          keyOf={({ name }) => name}
          foldAt={8}
          empty={<Empty title="Weir has no tables here" />}
        />
      </Card>
      <Card label="Maintenance">
        <Table
          titled
          label="Maintenance"
          columns={taskColumns}
          items={status.tasks}
          keyOf={({ name }) => name}
          empty={
            <Empty title="No task has run yet">
              Workers do the maintenance. Start one with <Code>weir work</Code>.
            </Empty>
          }
        />
      </Card>
    </>
  );
}

/** Is Postgres the problem? */
export function DatabaseScreen() {
  const { data, error } = useLive<DatabaseStatus>('/database');
  return (
    <>
      <ScreenHeader title="Database" />
      {data ? (
        <Report status={data} />
      ) : (
        <Card label="Verdict">
          <Pending error={error} />
        </Card>
      )}
    </>
  );
}
