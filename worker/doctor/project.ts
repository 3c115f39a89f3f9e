import { basename } from 'node:path';
import type { Config } from '../../lib/config/define.ts';
import { counted } from '../../lib/operations/wording.ts';
import { servesQueue } from '../../lib/pools/patterns.ts';
import { describeError } from '../cli/describe-error.ts';
import { findConfig, findDefaultConfig, loadConfig } from '../load-config.ts';
import { type Check, check } from './check.ts';

const oldestNode = '26';

/** Whether this Node is new enough. */
export function checkNode(version = process.versions.node): Check {
  const node = check('node');
  return version.localeCompare(oldestNode, 'en', { numeric: true }) < 0
    ? node.fail(`This is Node ${version}. Install ${oldestNode} or later.`)
    : node.ok(`Node ${version}.`);
}

/** Whether the config loads, and has a pool for every job. */
export async function checkConfig(file: string | undefined): Promise<Check[]> {
  const { ok, warn, fail } = check('config');
  if (file === undefined && !findDefaultConfig()) {
    return [warn('There is no config here, which only workers need. To check one, pass --config FILE.')];
  }
  try {
    const path = findConfig(file);
    const config = await loadConfig(path);
    return [
      ok(`${basename(path)} loads, with ${counted(config.jobs.length, 'job')}.`),
      ...checkPools(config),
    ];
  } catch (error) {
    return [fail(describeError(error))];
  }
}

function checkPools({ jobs, pools }: Config): Check[] {
  const { ok, fail } = check('pools');
  const patterns = Object.values(pools).flatMap(({ queues }) => queues);
  const unserved = [...new Set(jobs.map(({ queue }) => queue))].filter(
    (queue) => !servesQueue(patterns, queue),
  );
  if (unserved.length === 0) return [ok("A pool serves each job's queue.")];
  return unserved.map((queue) => fail(`No pool serves the queue "${queue}". Add it to a pool's \`queues\`.`));
}
