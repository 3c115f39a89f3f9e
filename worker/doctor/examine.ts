import { readAlertSettings } from '../../lib/alerts/read.ts';
import { cliActor } from '../../lib/auth/cli-actor.ts';
import { getDatabase, readServer } from '../../lib/database/get.ts';
import { connect, type Sql } from '../../lib/db/connect.ts';
import { assertMigrated } from '../../lib/db/migrate.ts';
import { resolveDatabaseUrl } from '../../lib/db/url.ts';
import { perform } from '../../lib/operations/operation.ts';
import { getOverview } from '../../lib/overview/get.ts';
import { describeError } from '../cli/describe-error.ts';
import { type Check, check } from './check.ts';
import { checkAdmin, checkAlerts, checkWorkers } from './install.ts';
import { checkDatabase, checkServer } from './postgres.ts';
import { checkConfig, checkNode } from './project.ts';

/** Checks the set-up. It stops at a failure that leaves nothing more to look at. */
export async function examine(configFile: string | undefined): Promise<Check[]> {
  // Loading the config loads its project's .env, which may name the database.
  const checks = [checkNode(), ...(await checkConfig(configFile))];
  let stage = 'database';
  let sql: Sql | undefined;
  try {
    sql = connect(resolveDatabaseUrl(), { maxConnections: 2 });
    checks.push(...checkServer(await readServer(sql)));
    stage = 'schema';
    await assertMigrated(sql);
    const caller = { sql, actor: cliActor() };
    const [database, overview, alerts, admin] = await Promise.all([
      perform(getDatabase, caller, {}),
      perform(getOverview, caller, {}),
      readAlertSettings(sql),
      checkAdmin(sql),
    ]);
    checks.push(
      check(stage).ok("Weir's tables are up to date."),
      ...checkDatabase(database),
      ...checkWorkers(overview),
      ...checkAlerts(alerts, overview),
      admin,
    );
  } catch (error) {
    checks.push(check(stage).fail(describeError(error)));
  } finally {
    await sql?.end({ timeout: 1 });
  }
  return checks;
}
