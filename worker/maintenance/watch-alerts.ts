import { noteDashboardUrl } from '../../lib/alerts/announce.ts';
import { connect } from '../../lib/db/connect.ts';
import { log } from '../log.ts';
import type { Stoppable } from '../repeat.ts';
import { alertTasks, offerTasks } from './loop.ts';

/** Makes alert passes for a dashboard, so that someone is told when every worker is dead. */
export function watchAlerts(databaseUrl: string, dashboardUrl: string): Stoppable {
  const sql = connect(databaseUrl, { maxConnections: 2 });
  const passes = noteDashboardUrl(sql, dashboardUrl)
    .catch((error) => log.warn({ error }, "Could not record the dashboard's address for links in alerts"))
    .then(() => offerTasks(sql, alertTasks));
  return {
    async stop() {
      await Promise.all([passes.then((loop) => loop.stop()), sql.end({ timeout: 1 })]);
    },
  };
}
