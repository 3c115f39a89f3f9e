import type { Sql } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import type { AnyJob } from '../jobs/define.ts';
import type { AnyMachine } from '../machines/types.ts';
import { checkWorkflow } from '../workflows/define.ts';
import type { AnyWorkflow } from '../workflows/types.ts';
import { jobsOf, outlineIdOf, titleOf } from './definition.ts';

/** Everything that a config defines. */
export interface Catalogue {
  jobs: readonly AnyJob[];
  workflows: readonly AnyWorkflow[];
  machines: readonly AnyMachine[];
}

/** The config's own jobs, and those that its runs create. */
export function allJobs({ jobs, workflows, machines }: Catalogue): AnyJob[] {
  return [...jobs, ...[...workflows, ...machines].flatMap(jobsOf)];
}

/** Refuses workflows that cannot work, and definitions whose names, or whose jobs' names, are taken. */
export function checkCatalogue({ jobs, workflows, machines }: Catalogue): void {
  const workflowNames = new Set(workflows.map(({ name }) => name));
  for (const workflow of workflows) checkWorkflow(workflow, workflowNames);

  const owners = new Map(jobs.map(({ name }) => [name, `the job "${name}"`]));
  for (const definition of [...workflows, ...machines]) {
    const title = titleOf(definition);
    for (const [position, { name }] of jobsOf(definition).entries()) {
      const owner = owners.get(name);
      if (owner) {
        const what = position === 0 ? 'its name' : `the name "${name}" of one of its jobs`;
        throw new WeirError(
          'invalid',
          `The config: ${title} shares ${what} with ${owner}. Rename or remove one.`,
        );
      }
      owners.set(name, title);
    }
  }
}

/** Records the outlines of a config's definitions, for the runs that begin under them and for the dashboard. */
export async function storeOutlines(sql: Sql, { workflows, machines }: Catalogue): Promise<void> {
  const rows = [...workflows, ...machines].map((definition) => ({
    id: outlineIdOf(definition),
    name: definition.name,
    outline: definition.outline,
  }));
  if (rows.length === 0) return;
  await sql`
    insert into weir.outlines (id, name, outline)
    select * from json_to_recordset(${JSON.stringify(rows)}::text::json) as given (id text, name text, outline json)
    order by id
    on conflict (id) do update set loaded_at = now()`;
}
