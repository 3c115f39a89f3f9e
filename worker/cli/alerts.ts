import type { Command } from 'commander';
import { alertKinds } from '../../lib/alerts/kinds.ts';
import { WeirError } from '../../lib/errors.ts';
import { operate, paged, showPage, verb, withNulls } from './operate.ts';

async function load() {
  const [{ alertOperations }, views] = await Promise.all([
    import('../../lib/alerts/operations.ts'),
    import('./output/alerts.ts'),
  ]);
  return { alerts: alertOperations, views };
}

const subjectHelp = 'only for this queue, job, workflow, schedule or application';

/** Adds `weir alerts`. */
export function register(program: Command): void {
  const parent = program
    .command('alerts')
    .description('read alerts and deliveries, set thresholds, silence, and send a test')
    .addHelpText('after', `\nKinds: ${alertKinds.join(', ')}`);

  paged(verb(parent, 'list', 'list alerts, the newest first'))
    .option('--state <state>', 'open or resolved')
    .option('--kind <kind>', alertKinds.join(', '))
    .action(async (options) => {
      const { alerts, views } = await load();
      await operate(alerts.list, options, showPage('alerts', views.alertTable));
    });

  verb(parent, 'get <id>', 'show an alert, and who was told').action(async (id, options) => {
    const { alerts, views } = await load();
    await operate(alerts.get, { id, ...options }, views.alertDetail);
  });

  paged(verb(parent, 'deliveries [alert]', 'list the messages sent, or those about one alert')).action(
    async (alertId, options) => {
      const { alerts, views } = await load();
      await operate(alerts.deliveries, { alertId, ...options }, showPage('deliveries', views.deliveryTable));
    },
  );

  verb(parent, 'settings', 'show the channels, thresholds and silences').action(async (options) => {
    const { alerts, views } = await load();
    await operate(alerts.settings, options, views.settingsReport);
  });

  verb(
    parent,
    'threshold <kind> [value]',
    'set when a kind of alert opens: a count, or a duration such as 10m',
  )
    .option('--subject <name>', subjectHelp)
    .option('--reset', "go back to the config's value")
    .option('--if-version <n>', 'fail if someone has edited it since that version')
    .action(async (kind, value, { reset, ...options }) => {
      if (Boolean(reset) === (value !== undefined))
        throw new WeirError('invalid', 'Give either a value or --reset.');
      const { alerts, views } = await load();
      if (reset) await operate(alerts.resetThreshold, { kind, ...options }, views.thresholdSentence);
      else await operate(alerts.setThreshold, { kind, value, ...options }, views.thresholdSentence);
    });

  verb(parent, 'silence [kind]', 'keep alerts from being sent; they are still recorded')
    .option('--subject <name>', subjectHelp)
    .option('--all', 'every alert')
    .option('--until <when>', 'end it by itself: after a duration such as 2h, or at an ISO time')
    .option('--note <text>', 'say why, for whoever looks next')
    .action(async (kind, options) => {
      const { alerts, views } = await load();
      await operate(alerts.silence, { kind, ...withNulls(options, 'until') }, views.silenceSentence);
    });

  verb(parent, 'unsilence <id>', 'lift a silence').action(async (id, options) => {
    const { alerts } = await load();
    await operate(alerts.unsilence, { id, ...options }, (lifted) => `Lifted silence ${lifted.id}.`);
  });

  verb(parent, 'test [channel]', 'send a test to every channel, or one; exits with 2 if any fails').action(
    async (channel, options) => {
      const { alerts, views } = await load();
      const sent = await operate(alerts.test, { channel, ...options }, views.testReport);
      if (sent?.some(({ error }) => error)) process.exitCode = 2;
    },
  );
}
