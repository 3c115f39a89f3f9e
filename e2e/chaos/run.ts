import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from '../../lib/db/connect.ts';
import { type Client, createClient } from '../../lib/index.ts';
import { operations } from '../../lib/operations/index.ts';
import { perform } from '../../lib/operations/operation.ts';
import { startOwnServer } from '../support/own-server.ts';
import { check } from './check.ts';
import { injectFaults } from './faults.ts';
import { type Host, startHost } from './hosts.ts';
import { type Plant, plants } from './plants.ts';
import { diceOf, emptyStory, now, type Story } from './story.ts';
import { insist, operate, produce, raiseHeld } from './traffic.ts';

export interface ChaosOptions {
  seed: number;
  jobs: number;
  faults: number;
  /** Over how long the jobs and the faults come. */
  seconds: number;
  plant?: Plant[];
}

/** After the last fault, whatever has not moved for this long is stranded. */
const stalledMs = 45_000;

/** One run, on a Postgres of its own. Its folder is kept if the checker finds anything. */
export async function runChaos({ seed, jobs, faults, seconds, plant = [] }: ChaosOptions) {
  const folder = mkdtempSync(join(tmpdir(), 'weir-chaos-'));
  const server = await startOwnServer();
  const { sql, url } = server;
  const weir = createClient({ databaseUrl: url });
  const story = emptyStory();
  const operator = new AbortController();
  const hosts: Host[] = [];
  try {
    await sql`create table ledger (n bigint not null)`;
    for (const name of plant) await sql.unsafe(plants[name]);
    while (hosts.length < 3) hosts.push(await startHost(url, folder));
    for (const startedAt = now(); (await sql`select from weir.live_workers`).length < 3; await sleep(100)) {
      if (now() - startedAt > stalledMs) throw new Error(`The workers did not start; see ${folder}.`);
    }

    const operating = operate(weir, story, diceOf(seed, 0), operator.signal);
    await Promise.all([
      produce(weir, sql, story, jobs, seconds * 1000),
      injectFaults(hosts, server, story, diceOf(seed, 1), faults, seconds * 1000),
    ]);
    await insist(() => weir.schedules.pause('tick'));
    const quietFrom = now();
    for (let left = -1, movedAt = now(); left !== 0 && now() - movedAt < stalledMs; await sleep(250)) {
      const count = await insist(() => raiseHeld(weir, story, 6).then(() => unfinished(sql)));
      if (count !== left) [left, movedAt] = [count, now()];
    }
    const drainedSeconds = (now() - quietFrom) / 1000;
    operator.abort();
    await Promise.all([operating, ...hosts.splice(0).map((host) => host.stop())]);

    story.shown = await shownOf(weir, sql);
    const verdict = await check(folder, url, story);
    const kept = verdict.findings.length > 0 && plant.length === 0;
    if (kept) await keep(folder, sql, story);
    else rmSync(folder, { recursive: true });
    return {
      ...verdict,
      jobs: story.jobs.length,
      faults: story.faults,
      drainedSeconds,
      folder: kept ? folder : undefined,
    };
  } finally {
    operator.abort();
    await Promise.all([weir.close(), ...hosts.map((host) => host.stop())]);
    await server.drop();
  }
}

async function unfinished(sql: Sql): Promise<number> {
  const [row] = await sql`
    select ((select count(*) from weir.jobs) - (select count(*) from weir.finished)
      + (select count(*) from weir.runs where finished_at is null))::int as count`;
  return row!.count;
}

/** Leaves what is needed to look into a finding. */
async function keep(folder: string, sql: Sql, story: Story) {
  writeFileSync(join(folder, 'story.json'), JSON.stringify(story));
  for (const table of 'lanes arrivals ready delayed wakeups reservations settings runs run_events attempts'.split(
    ' ',
  )) {
    writeFileSync(join(folder, `${table}.json`), JSON.stringify(await sql`select * from weir.${sql(table)}`));
  }
}

async function shownOf(weir: Client, sql: Sql): Promise<Story['shown']> {
  const limited = [...(await weir.queues.list()).items, ...(await weir.groups.list({ limit: 1000 })).items];
  return {
    jobs: await perform(operations.jobs.counts, { sql, actor: { name: 'chaos', role: 'viewer' } }, {}),
    inUse: limited.reduce((sum, { running, waiting, costInUse }) => sum + running + waiting + costInUse, 0),
    batches: (await weir.batches.list({ limit: 1000 })).items,
  };
}
