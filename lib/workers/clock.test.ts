import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { packageRoot } from '../package.ts';

test("a new process's clock agrees with the host's, though it is the first to use `performance`", () => {
  const script = `
    import { monotonicMs } from '${pathToFileURL(join(packageRoot, 'dist/lib/workers/clock.js'))}';
    const host = () => Number(process.hrtime.bigint()) / 1e6;
    const [before, reading, after] = [host(), monotonicMs(), host()];
    console.log(Math.max(0, before - reading, reading - after));`;
  const offBy = () => Number(execFileSync(process.execPath, ['--input-type=module', '--eval', script]));
  // A process that is preempted between its two first readings is off by that pause, so the closest one counts.
  expect(Math.min(...Array.from({ length: 10 }, offBy))).toBeLessThan(0.2);
});
