import { bulkResumer } from '../../lib/bulk/drive.ts';
import { connect } from '../../lib/db/connect.ts';
import { repeat, type Stoppable } from '../repeat.ts';

/** Carries on abandoned bulk actions from the dashboard's process, which may be the only one there is. */
export function resumeBulkActions(databaseUrl: string): Stoppable {
  const sql = connect(databaseUrl, { maxConnections: 2 });
  const resume = bulkResumer();
  let stopped = false;
  const loop = repeat(
    4_000,
    async () => {
      while (!stopped && (await resume(sql)));
    },
    // An action shows its own failure, and the screens show that of the database.
    () => {},
  );
  return {
    async stop() {
      stopped = true;
      await Promise.all([loop.stop(), sql.end({ timeout: 2 })]);
    },
  };
}
