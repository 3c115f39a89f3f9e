// Handlers that do what their input says, and write down what happened to them. See `Script` in app.ts.
import { appendFileSync, existsSync, openSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PermanentError, Snooze } from 'weir-queue';

const folder = process.env.SCRIPT_FOLDER;
const trace = openSync(join(folder, 'trace'), 'a');
const now = () => Number(process.hrtime.bigint()) / 1e6;
export const isOpen = (gate) => existsSync(join(folder, `gate-${gate}`));

/** The write is synchronous, so a line survives whatever happens to the process next. */
function note(event, ctx, detail) {
  const line = { event, id: ctx.jobId, attempt: ctx.attempt, pid: process.pid, at: now(), detail };
  writeSync(trace, `${JSON.stringify(line)}\n`);
}

function spin(ms) {
  for (const end = now() + Number(ms); now() < end;);
}

function cycle() {
  const value = { kind: 'cycle' };
  value.self = value;
  return value;
}

const oddities = {
  null: () => null,
  string: () => 'just text',
  cycle,
  huge: () => new Error(`huge ${'x'.repeat(10 * 1024 * 1024)}`),
  nul: () => new Error('before\0after \ud800'),
  bigint: () => ({ total: 1n }),
  long: () => 'x'.repeat(2 * 1024 * 1024),
};

function raise(thrown) {
  throw thrown;
}

/** Filled, because pages that were never written to take up no memory. */
const allocate = (megabytes) => Buffer.alloc(Number(megabytes) * 2 ** 20, 1);
const leaked = [];
const heldBy = new WeakMap();

const steps = {
  sleep: (ms, { signal }) => sleep(Number(ms), undefined, { signal }),
  async until(gate, { signal }) {
    while (!isOpen(gate)) await sleep(10, undefined, { signal });
  },
  async untilTurn(_, { signal }) {
    const turns = () => statSync(join(folder, 'turns')).size;
    for (const before = turns(); turns() === before;) await sleep(10, undefined, { signal });
  },
  hold: (megabytes, ctx) => heldBy.set(ctx, allocate(megabytes)),
  leak: (megabytes) => leaked.push(allocate(megabytes)),
  async deafUntil(gate, ctx) {
    for (; !isOpen(gate); await sleep(20)) note('alive', ctx);
  },
  yield: () => Promise.resolve(),
  hang: () => new Promise(() => {}),
  spin,
  spinUntil(gate) {
    while (!isOpen(gate));
  },
  async spinOnPromises() {
    for (;;) await null;
  },
  spinInTimer: (ms) => new Promise((resolve) => setTimeout(() => resolve(spin(ms)))),
  fail: (message) => raise(new Error(message)),
  refuse: (message) => raise(new PermanentError(message)),
  snooze: (ms) => raise(new Snooze(Number(ms))),
  throw: (kind) => raise(oddities[kind]()),
  kill: () => process.kill(process.pid, 'SIGKILL'),
  exit: (code) => process.exit(Number(code)),
  uncaught: (message) => new Promise(() => setTimeout(() => raise(new Error(message)))),
};

/** Counted on disk, since a rerun may be in another process and need not be another attempt. */
function countRun(key) {
  const file = join(folder, `runs-${key}`);
  appendFileSync(file, '.');
  return statSync(file).size;
}

/** Writes down that this process is loading the config. The loader tries a failed import a second way. */
export function noteLoad() {
  if (!globalThis.notedLoad) note('load', {});
  globalThis.notedLoad = true;
}

/** Follows a script as the job's handler or, given the error, as its `failed` hook. */
export async function perform(script, ctx, error) {
  const runs = [script].flat();
  const kind = error ? 'hook' : 'start';
  const run = runs[runs.length > 1 ? Math.min(countRun(kind + ctx.jobId), runs.length) - 1 : 0];
  note(kind, ctx, error);
  if (run) ctx.signal.addEventListener('abort', () => note('abort', ctx, ctx.signal.reason.name));
  try {
    for (const step of run ? run.split(', ') : []) {
      const [name, argument] = step.split(' ');
      if (name === 'return') return oddities[argument]();
      const pending = steps[name](argument, ctx);
      if (pending instanceof Promise) await pending;
    }
    return { pid: process.pid };
  } finally {
    if (!error) note('end', ctx);
  }
}
