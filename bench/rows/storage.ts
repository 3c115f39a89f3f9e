import { randomBytes } from 'node:crypto';
import postgres from 'postgres';
import { install, withFleet } from '../fleet/fleet.ts';
import { range } from '../harness/timing.ts';
import { type Row, scaled } from './row.ts';

const unit = 'MB a million';

/** What jobs with inputs of about 100 bytes take up, with their indexes, and what they write to the log. */
export const storage: Row = {
  systems: ['weir'],
  runs: 1,
  figures: {
    waiting: { title: 'Storage, waiting jobs', unit },
    completed: { title: 'Storage, completed jobs', unit },
    log: { title: 'Write-ahead log, from enqueue to completion', unit },
  },
  prepare: install,
  measure: (trial) =>
    withFleet({ url: trial.url, workers: 1 }, async ({ weir, jobs, completion }) => {
      const sql = postgres(trial.url, { max: 1 });
      const count = scaled(500_000, trial);
      const perMillion = async (bytes: postgres.Fragment) =>
        Number((await sql`select ${bytes} as bytes`)[0]?.bytes) / count;
      const sizeWith = (table: string) =>
        perMillion(sql`pg_total_relation_size('weir.jobs') + pg_total_relation_size(${table}::regclass)`);
      const logged = () => perMillion(sql`pg_current_wal_insert_lsn() - '0/0'`);

      await weir.queues.pause('default');
      const loggedBefore = await logged();
      const inputs = range(count).map((n) => ({ n, text: randomBytes(60).toString('base64') }));
      await weir.enqueueMany(jobs.empty, inputs);
      const waiting = await sizeWith('weir.ready');
      await weir.queues.resume('default');
      await completion(count);
      const completed = await sizeWith('weir.finished');
      return { values: { waiting, completed, log: (await logged()) - loggedBefore }, faults: [] };
    }),
};
