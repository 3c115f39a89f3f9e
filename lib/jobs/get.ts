import { optionsObject } from '../config/validate.ts';
import { readJobOutput } from '../logs/read.ts';
import type { JobOutput } from '../logs/types.ts';
import { unknownOutcomes } from '../once/read.ts';
import { jobId } from '../operations/fields.ts';
import { defineOperation, hasRole } from '../operations/operation.ts';
import { inSnapshot } from '../operations/snapshot.ts';
import { maskSecrets } from './mask.ts';
import { editable, locatedJobs, noSuchJob, summaryColumns } from './summary.ts';
import type { Attempt, Job } from './types.ts';

/** A job that snoozes can run without end, so only its latest runs are given. */
const shownAttempts = 1000;

type Row = Omit<Job, 'attempts' | 'unknownOutcomes' | keyof JobOutput> & { worker: string | null };

/** One job with its input, result, runs and log. Only admins see secrets. */
export const getJob = defineOperation({
  name: 'jobs.get',
  role: 'viewer',
  input: optionsObject({ id: jobId }),
  async run({ sql, actor }, { id }): Promise<Job> {
    const [[row], earlier, output, unknown] = await inSnapshot(sql, (tx) =>
      Promise.all([
        tx<Row[]>`
          select ${summaryColumns(tx)}, j.input, j.result, j.concurrency_limit, ${editable(tx)} as editable,
            (select cause from weir.failures where job_id = j.id),
            (select batch_id from weir.batch_members where job_id = j.id),
            (select json_build_object('id', id::text, 'kind', kind, 'name', name)
              from weir.runs where id = j.run_id) as run,
            coalesce(j.worker, (select host || ':' || pid from weir.workers where id = j.worker_id)) as worker
          from ${locatedJobs(tx, [id])} j`,
        tx<Attempt[]>`
          select outcome, error, ready_at, started_at, finished_at, worker from weir.attempts
          where job_id = ${id} order by id desc limit ${shownAttempts}`,
        readJobOutput(tx, id),
        unknownOutcomes(tx, id),
      ]),
    );
    if (!row) throw noSuchJob(id);

    const { worker, ...found } = row;
    const { state, readyAt, startedAt, finishedAt } = found;
    const attempts = earlier.toReversed();
    if (startedAt && (state === 'running' || state === 'completed')) {
      attempts.push({ outcome: state, error: null, readyAt, startedAt, finishedAt, worker });
    }
    const job = { ...found, ...output, attempts, unknownOutcomes: unknown };
    if (hasRole(actor.role, 'admin')) return job;
    const logs = job.logs.map((line) => ({ ...line, data: maskSecrets(line.data) }));
    return { ...job, logs, input: maskSecrets(job.input), result: maskSecrets(job.result) };
  },
});
