import type { DatabaseStatus } from '../../../lib/database/types.ts';
import { figure, memory, roughly } from '../../../lib/operations/wording.ts';
import { fields, sections, table } from './table.ts';
import { time } from './text.ts';

const shownTables = 10;

/** The Database screen, for a terminal. */
export function databaseReport(status: DatabaseStatus): string {
  const { version, database, connections, listen, switchedOff, tables, transactions, tasks } = status;
  return sections(
    fields({
      Server: `Postgres ${version}${status.standby ? ', a standby' : ''}, database ${database}`,
      Size: memory(tables.reduce((sum, { bytes }) => sum + bytes, 0)),
      Connections: `${figure(connections.used)} of ${figure(connections.max)}, ${figure(connections.weir)} of them Weir's`,
      LISTEN: listen.working ? 'working' : 'not working, so workers poll',
      'Switched off': switchedOff.join(', '),
    }),
    transactions.length === 0
      ? 'No transaction has been open for more than a second.'
      : table(transactions, {
          transaction: ({ type, id }) => `${type} ${id}`,
          'open for': ({ ageMs }) => (ageMs === null ? 'unknown' : roughly(ageMs)),
          application: ({ application }) => application,
          user: ({ user }) => user,
          from: ({ address }) => address,
          state: ({ state }) => state,
        }),
    tasks.length > 0 &&
      table(tasks, {
        task: ({ name }) => name,
        state: ({ state }) => state,
        'last success': ({ succeededAt }) => time(succeededAt),
        'last error': ({ failedAt, error }) => failedAt && `${time(failedAt)} ${error}`,
      }),
    table(tables.slice(0, shownTables), {
      'largest tables': ({ name }) => name,
      size: ({ bytes }) => memory(bytes),
      rows: ({ liveRows }) => figure(liveRows),
      'dead rows': ({ deadRows }) => figure(deadRows),
      vacuumed: ({ vacuumedAt }) => time(vacuumedAt),
    }),
  );
}
