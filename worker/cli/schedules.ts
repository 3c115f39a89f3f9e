import type { Command } from 'commander';
import type { ScheduleStatus, Tick } from '../../lib/schedules/types.ts';
import { operate, paged, showPage, verb, withNulls } from './operate.ts';

async function load() {
  const [{ scheduleOperations }, views] = await Promise.all([
    import('../../lib/schedules/operations.ts'),
    import('./output/schedules.ts'),
  ]);
  return { schedules: scheduleOperations, views };
}

/** Adds `weir schedules`. */
export function register(program: Command): void {
  const parent = program.command('schedules').description('inspect, pause and run schedules');

  const single = (action: 'get' | 'pause' | 'resume', description: string) =>
    verb(parent, `${action} <name>`, description).action(async (name, options) => {
      const { schedules, views } = await load();
      await operate(schedules[action], { name, ...withNulls(options, 'until') }, views.scheduleDetail);
    });

  paged(verb(parent, 'list', 'list schedules')).action(async (options) => {
    const { schedules, views } = await load();
    await operate(schedules.list, options, showPage<ScheduleStatus>('schedules', views.scheduleTable));
  });

  single('get', "show a schedule's cron, next runs and last tick");

  paged(verb(parent, 'history <name>', 'list its ticks, newest first')).action(async (name, options) => {
    const { schedules, views } = await load();
    await operate(schedules.history, { name, ...options }, showPage<Tick>('ticks', views.tickTable));
  });

  single('pause', 'let its ticks pass; they are not made up for')
    .option('--until <when>', 'resume by itself: after a duration such as 2h, or at an ISO time')
    .option('--note <text>', 'say why, for whoever looks next');
  single('resume', 'end its pause');

  verb(parent, 'run <name>', 'run it now, even if it is paused').action(async (name, options) => {
    const { schedules, views } = await load();
    const tick = await operate(schedules.run, { name, ...options }, views.runSentence);
    if (tick?.outcome === 'failed') process.exitCode = 1;
  });
}
