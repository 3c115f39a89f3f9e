import type { AlertSettings } from '../../lib/alerts/types.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { counted } from '../../lib/operations/wording.ts';
import type { Attention, Overview } from '../../lib/overview/types.ts';
import { attentionSentence } from '../cli/output/overview.ts';
import { type Check, check } from './check.ts';

const loopback = /^(localhost|127\..*|\[::1\])$/;

function failures(name: string, { attention }: Overview, kinds: Attention['kind'][]): Check[] {
  return attention
    .filter(({ kind }) => kinds.includes(kind))
    .map((item) => check(name).fail(attentionSentence(item)));
}

/** Whether every job could be run, and upkeep is being done. */
export function checkWorkers(overview: Overview): Check[] {
  const { workers, hosts } = overview.slots;
  const stuck = failures('workers', overview, [
    'start_failed',
    'no_worker',
    'no_handler',
    'never_fits',
    'exceeds_budget',
    'exceeds_rate',
  ]);
  if (workers === 0) {
    return stuck.length > 0
      ? stuck
      : [check('workers').warn('No worker is running. Start one with `weir work`.')];
  }
  const stalled = failures('maintenance', overview, ['stalled_task']);
  return [
    ...(stuck.length > 0
      ? stuck
      : [check('workers').ok(`${counted(workers, 'worker')} on ${counted(hosts, 'host')}.`)]),
    ...(stalled.length > 0 ? stalled : [check('maintenance').ok('No task is stalled.')]),
  ];
}

/** Whether an alert would reach someone, with a link that they could follow. */
export function checkAlerts(
  { channels, silences, dashboardUrl }: AlertSettings,
  overview: Overview,
): Check[] {
  const { ok, warn } = check('alerts');
  if (channels.length === 0) {
    return [
      warn(
        'No channel is set, so nobody is told of failures. Add one to `alerts.channels` and start `weir work`.',
      ),
    ];
  }
  const problems = [
    ...failures('alerts', overview, ['undelivered']),
    ...silences
      .filter(({ kind, subject }) => !kind && !subject)
      .map(({ id }) => warn(`Every alert is silenced. Lift that with \`weir alerts unsilence ${id}\`.`)),
  ];
  if (!dashboardUrl || !URL.canParse(dashboardUrl) || loopback.test(new URL(dashboardUrl).hostname)) {
    problems.push(
      warn('Alerts have no link that works from another machine. Set `alerts.dashboardUrl` in the config.'),
    );
  }
  return problems.length > 0
    ? problems
    : [ok(`Alerts go to ${channels.map(({ name }) => name).join(', ')}.`)];
}

/** Whether anyone can manage the dashboard. */
export async function checkAdmin(sql: Sql): Promise<Check> {
  const { ok, warn } = check('access');
  const admins = await sql`select from weir.users where role = 'admin'`;
  return admins.length > 0
    ? ok(`The dashboard has ${counted(admins.length, 'admin')}.`)
    : warn('The dashboard has no admin. Add one with `weir users add EMAIL --role admin`.');
}
