// Judges a chaos run from what the handlers wrote down, what the callers were told, and the rows that are left.
// It imports nothing of Weir's, and reads the database through another driver.
import pg from 'pg';
import { checkLimits } from './check-limits.ts';
import { type Run, readEvidence } from './evidence.ts';
import type { Story } from './story.ts';

type Found = (finding: string) => void;
type Query = (text: string) => Promise<pg.QueryResultRow[]>;

/** Gives what is wrong, a few of each kind, and how much there was to judge. */
export async function check(folder: string, databaseUrl: string, story: Story) {
  const byKind = new Map<string, string[]>();
  const found: Found = (finding) => {
    const kind = finding.replace(/ was .*/, '').replace(/\d+/g, '');
    byKind.get(kind)?.push(finding) ?? byKind.set(kind, [finding]);
  };
  const { runs, sends } = readEvidence(folder, story.freezes);
  const reached = checkLimits(runs, story, found);

  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    const query: Query = async (text) => (await client.query(text)).rows;
    const jobs = await query(`
      select id, jobs.name, state, error, input ->> 'n' as n, input ->> 'batchId' as batch
      from weir.jobs left join weir.finished on job_id = id`);
    checkJobs(jobs, runs, story, found);
    await checkEffects(query, jobs, sends, found);
    await checkRuns(query, story, found);
    checkCounts(jobs, story, found);
  } finally {
    await client.end();
  }
  const findings = [...byKind.values()].map((all) =>
    all.length > 1 ? `${all[0]} (and ${all.length - 1} more)` : all[0]!,
  );
  return { findings, runs: runs.length, reached, thawed: runs.filter(({ thawed }) => thawed).length };
}

function repeated<Value>(values: Value[]): Value[] {
  const seen = new Set<Value>();
  return values.filter((value) => seen.has(value) || !seen.add(value));
}

function checkJobs(jobs: pg.QueryResultRow[], runs: Run[], story: Story, found: Found) {
  const rows = new Map(jobs.map((job) => [job.id, job]));
  const succeeded = new Set(runs.filter(({ ok }) => ok).map(({ job }) => job));
  for (const { id, name, n } of story.jobs) {
    const row = rows.get(id);
    if (row?.name !== name || Number(row.n) !== n)
      found(`job lost: ${name} ${id} was acknowledged and is gone`);
    else if (row.state === 'completed' && !succeeded.has(id))
      found(`job lost: ${name} ${id} was completed by no handler`);
    else if (row.state && row.state !== 'completed' && !mayFail(name, n, row.error)) {
      found(`job failed: ${name} ${id} was ${row.state} through no fault of its own: ${row.error}`);
    }
  }
  for (const { id, name } of jobs.filter(({ state }) => !state))
    found(`job stranded: ${name} ${id} was never ended`);

  const numbers = new Set(runs.map(({ n }) => n));
  for (const n of story.rolledBack.filter((n) => numbers.has(n)))
    found(`rollback ignored: number ${n} was run`);
  const numbered = jobs.filter(({ n }) => n !== null).map(({ name, n }) => `${name} ${n}`);
  for (const twin of repeated(numbered)) found(`job doubled: ${twin} was enqueued twice`);
  if (!jobs.some(({ name }) => name === 'tick')) found('schedule silent: it was never fired');

  const latest = new Map<string, Run>();
  for (const run of runs.filter(({ thawed }) => !thawed)) {
    if ((latest.get(run.job)?.until ?? 0) > run.at)
      found(`job overlapped: ${run.name} ${run.job} was running twice at ${run.at}`);
    latest.set(run.job, run);
  }
}

/** Some are built to fail, and a job that is alone in three processes as they are killed is taken for the cause. */
function mayFail(name: string, n: number, error: string | null): boolean {
  const crashes = /stopped renewing|process .*(ended|died|killed|exited)|SIGKILL/i;
  return (
    name === 'deaf' ||
    (name === 'flaky' && n % 4 === 3) ||
    (name === 'send' && /unknown/i.test(error ?? '')) ||
    crashes.test(error ?? '')
  );
}

async function checkEffects(query: Query, jobs: pg.QueryResultRow[], sends: number[], found: Found) {
  const charges = (await query('select n::int from ledger')).map(({ n }) => n);
  for (const [name, effects] of [
    ['charge', charges],
    ['send', sends],
  ] as const) {
    for (const n of repeated(effects)) found(`effect repeated: ${name} ${n} was made twice`);
    const made = new Set(effects);
    const missing = jobs.filter(
      (job) => job.name === name && job.state === 'completed' && !made.has(Number(job.n)),
    );
    for (const { n } of missing) found(`effect lost: ${name} ${n} was never made`);
  }
}

async function checkRuns(query: Query, story: Story, found: Found) {
  const rows = await query(`
    select id, name, status, state, error ->> 'message' as error, cost_units::int, started_workflows,
      (select count(*)::int from weir.runs child where parent_id = runs.id) as children
    from weir.runs`);
  const byId = new Map(rows.map((row) => [row.id, row]));
  for (const { id, n } of story.runs) {
    const run = byId.get(id);
    if (run?.status === 'failed' && mayFail('step', n, run.error)) continue;
    const cost = 2 * (1 + 2 * 3 * (n % 3 === 0 ? 2 : 1) + 2 * 2) + 1;
    const is = [run?.status, run?.state.trail, run?.cost_units, run?.started_workflows, run?.children].join();
    if (is !== `completed,ppw,${cost},4,4`)
      found(`workflow wrong: run ${id} was ${is}, with a cost of ${cost} due`);
  }
  const machine = rows.find(({ name }) => name === 'tally');
  const seen: number[] = machine?.state.seen ?? [];
  if (
    machine?.status !== 'completed' ||
    repeated(seen).length > 0 ||
    seen.filter((n) => story.events.includes(n)).join() !== story.events.join()
  ) {
    found(`machine wrong: it was ${machine?.status} with ${seen.length} of ${story.events.length} events`);
  }
}

function checkCounts(jobs: pg.QueryResultRow[], { shown, batches }: Story, found: Found) {
  for (const [state, count] of Object.entries(shown!.jobs)) {
    const truth = jobs.filter((job) => job.state === state).length;
    if (count !== truth) found(`count wrong: ${state} was shown as ${count}, and is ${truth}`);
  }
  if (shown!.inUse !== 0) found(`count wrong: usage was shown as ${shown!.inUse} with nothing left`);
  const told = jobs.filter(({ name }) => name === 'batch-done').map(({ batch }) => batch);
  for (const { id } of batches) {
    const batch = shown!.batches.find((one) => one.id === id);
    const ends = told.filter((one) => one === id).length;
    if (batch?.pending !== 0 || ends !== 1)
      found(`batch wrong: ${id} was left with ${batch?.pending} pending and ended ${ends} times`);
  }
}
