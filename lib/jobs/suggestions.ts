import { optionsObject } from '../config/validate.ts';
import { typedText } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { readBacklog } from './backlog.ts';
import { filterFields } from './filter.ts';
import { findPage } from './list.ts';
import { mayBeSecret } from './mask.ts';
import { type JobSuggestions, jobStates } from './types.ts';

const sampledJobs = 240;
const largestInputBytes = 2000;
const offered = 20;

/** Each short value in some JSON that is no secret, as `path=value`. Of a list, only the first item. */
function* fieldsOf(value: unknown, path: string[]): Generator<string> {
  if (mayBeSecret(path) || path.length > 4) return;
  if (typeof value === 'object' && value !== null) {
    for (const [key, field] of Object.entries(Array.isArray(value) ? value.slice(0, 1) : value)) {
      if (/^[^\s.=[\]]+$/.test(key)) yield* fieldsOf(field, [...path, key]);
    }
  } else if (path.length > 0 && /^[^\s="'](.{0,78}\S)?$/.test(String(value))) {
    yield `${path.join('.')}=${value}`;
  }
}

/** The commonest of the values that contain `search`. Fields take turns, so that one does not crowd out the rest. */
function commonest(values: string[], search: string, fieldOf: (value: string) => string): string[] {
  const counts = new Map<string, number>();
  for (const value of values) {
    if (value.toLowerCase().includes(search)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const turns = new Map<string, number>();
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([value]) => {
      const turn = turns.get(fieldOf(value)) ?? 0;
      turns.set(fieldOf(value), turn + 1);
      return { value, turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .slice(0, offered)
    .map(({ value }) => value);
}

/** Tags and input fields to filter by, from the jobs at the head of each state's list. */
export const suggestFilters = defineOperation({
  name: 'jobs.suggestions',
  role: 'viewer',
  input: optionsObject({
    state: filterFields.state,
    queue: filterFields.queue,
    name: filterFields.name,
    search: typedText(1000).toLowerCase().default(''),
  }),
  run: ({ sql }, { search, ...filter }): Promise<JobSuggestions> =>
    readBacklog(sql, async (tx) => {
      const states = filter.state ? [filter.state] : jobStates;
      const pages = await Promise.all(
        states.map((state) => findPage(tx, { ...filter, state }, undefined, sampledJobs / states.length)),
      );
      const jobs = await tx<{ tags: string[] | null; input: unknown }[]>`
        select tags, case when pg_column_size(input) < ${largestInputBytes} then input end as input
        from weir.jobs where id = any(${pages.flatMap((page) => page.ids)}::bigint[]) order by id desc`;
      const tags = jobs.flatMap((job) => job.tags ?? []);
      const inputs = jobs.flatMap((job) => [...fieldsOf(job.input, [])]);
      return {
        tags: commonest(tags, search, () => ''),
        inputs: commonest(inputs, search, (value) => value.slice(0, value.indexOf('='))),
      };
    }),
});
