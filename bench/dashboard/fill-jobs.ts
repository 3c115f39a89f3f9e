import type { Queryable, Sql } from '../../dist/lib/db/connect.js';
import { foldCauses } from '../../dist/lib/failures/fold.js';
import { load } from './load.ts';
import type { Sizes } from './sizes.ts';
import { handlers, queues } from './weir.config.ts';

const chunk = 50_000;

/** Jobs `first` to `last`, spread evenly over the last `span`. Half are in the first queue, each with a group. */
function numbered(
  sql: Queryable,
  { groups }: Sizes,
  [first, last]: number[],
  span: string,
  all = [first, last],
) {
  const [from = 0, to = 0] = all;
  return sql`(
    select id, (${queues}::text[])[handler % 8 + 1] as queue, (${handlers}::text[])[handler + 1] as name,
      case when handler % 8 = 0 then 'tenant:' || id / 2 % ${groups} else '' end as group_name,
      now() - ${span}::text::interval * ((${to}::bigint - id)::float8 / ${to - from + 1}) as at
    from (select generate_series(${first ?? 0}::bigint, ${last ?? 0}::bigint) as id) ids,
      lateral (select (case when id % 2 = 0 then id / 2 % ${groups} % 5 * 8 else id % 40 end)::int as handler) h) j`;
}

function insertBodies(sql: Queryable, jobs: ReturnType<typeof numbered>, delay = '0', spent = 0) {
  return sql`
    insert into weir.jobs (id, ticket, created_at, ready_at, priority, cost, max_attempts, spent_attempts, name, queue,
      group_name, tags, input)
    select id, id, at, at + ${delay}::text::interval, 0, 1, 3, ${spent}, name, queue, group_name,
      case when id % 100003 = 7 then '{rare}'::text[] when id % 10 = 1 then '{import}' end,
      ('{"order":' || id || ',"customer":{"id":' || id % 5000 || ',"plan":"team"},"token":"secret"}')::json
    from ${jobs}`;
}

/** Fills an empty database with completed jobs. */
export async function fillCompleted(sql: Sql, sizes: Sizes): Promise<void> {
  const jobs = (tx: Queryable) => numbered(tx, sizes, [1, sizes.completed], '6 days');
  await Promise.all([
    load(sql, 'jobs', (tx) => insertBodies(tx, jobs(tx))),
    load(
      sql,
      'finished',
      (tx) => tx`
        insert into weir.finished (job_id, started_at, finished_at, state, queue, name, group_name, worker, result)
        select id, at, at + interval '80 milliseconds', 'completed', queue, name, group_name, 'host:1', '{"ok":true}'
        from ${jobs(tx)}`,
    ),
  ]);
  await sql`
    insert into weir.counts (state, queue, name, jobs)
    select state, queue, name, count(*) from weir.finished group by 1, 2, 3`;
}

/** Most failures share a few causes; one in ten has a word of its own, which makes a long tail. */
async function fillFailed(sql: Sql, jobs: ReturnType<typeof numbered>): Promise<void> {
  const failed = sql`(
    select *, case id / 40 % 10
      when 0 then 'No template called ' || translate((id % 997)::text, '0123456789', 'abcdefghij')
      when 1 then 'Order ' || id || ' was not found'
      when 2 then 'connect ETIMEDOUT 10.0.' || id % 256 || '.7:443'
      else 'Request failed with status code 503' end as message
    from ${jobs}) f`;
  await Promise.all([
    insertBodies(sql, jobs, '0', 3),
    sql`
      insert into weir.attempts (job_id, ready_at, started_at, finished_at, outcome, worker, error)
      select id, at, at, at, 'failed', 'host:1', json_build_object('name', 'Error', 'message', message) from ${failed}`,
    sql`
      insert into weir.finished (job_id, started_at, finished_at, state, queue, name, group_name, worker, error)
      select id, at, at, 'failed', queue, name, group_name, 'host:1', message from ${failed}`,
  ]);
}

/** Then adds failed, scheduled and waiting jobs, through the product's SQL. */
export async function fillOthers(sql: Sql, sizes: Sizes): Promise<void> {
  let next = sizes.completed + 1;
  async function inChunks(count: number, span: string, fill: typeof fillFailed): Promise<void> {
    const all = [next, next + count - 1];
    const end = next + count;
    for (; next < end; next = Math.min(next + chunk, end)) {
      await fill(sql, numbered(sql, sizes, [next, Math.min(next + chunk, end) - 1], span, all));
    }
  }
  const place =
    (delay: string): typeof fillFailed =>
    async (_, jobs) => {
      await insertBodies(sql, jobs, delay);
      await sql`select weir.place_jobs(array(select id from ${jobs}), clock_timestamp())`;
    };
  await inChunks(sizes.failed, '3 days', fillFailed);
  await inChunks(sizes.scheduled, '1 day', place('2 days'));
  await inChunks(sizes.waiting, '1 hour', place('0'));
  await sql`select setval('weir.numbers', ${next})`;
  while (await foldCauses(sql));
  while ((await sql`select weir.sync_lanes() as more`)[0]?.more);
}
