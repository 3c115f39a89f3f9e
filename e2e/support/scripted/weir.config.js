import { defineConfig, defineJob } from 'weir-queue';
import { isOpen, noteLoad, perform } from './perform.js';

// The loader evaluates a module that throws a second time, by when a test may have shut the gate.
globalThis.configIsBroken ||= isOpen('brokenConfig');
if (globalThis.configIsBroken) {
  noteLoad();
  throw new Error('STRIPE_KEY is not set');
}

if (isOpen('hangingConfig')) await new Promise(() => {});

const { jobs, schedules = {}, ...settings } = JSON.parse(process.env.SCRIPT_SETTINGS);

const definitions = Object.entries(jobs).map(([name, { failed, ...options }]) =>
  defineJob(name, {
    ...options,
    run: (script, ctx) => perform(script, ctx),
    failed: failed === undefined ? undefined : (_script, error, ctx) => perform(failed, ctx, error),
  }),
);
for (const schedule of Object.values(schedules))
  schedule.job = definitions.find(({ name }) => name === schedule.job);

export default defineConfig({ ...settings, jobs: definitions, schedules });
