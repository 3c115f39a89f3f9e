import { isSilenced } from '../alerts/silences.ts';
import { optionsObject } from '../config/validate.ts';
import { defineOperation } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import type { Badges } from './types.ts';

/** The counts beside the dashboard's links, in one cheap query. */
export const getBadges = defineOperation({
  name: 'badges.get',
  role: 'viewer',
  input: optionsObject({}),
  async run({ sql }): Promise<Badges> {
    const held = (kind: string) =>
      sql`(select count(*)::float8 from weir.runs where kind = ${kind} and status = 'over_budget')`;
    return onlyRow(
      await sql<Badges[]>`
        select (select coalesce(sum(jobs), 0)::float8 from weir.counts where state = 'failed') as failures,
          ${held('workflow')} as workflows, ${held('machine')} as machines,
          (select count(*)::float8 from weir.alerts alert
            where resolved_at is null and opened_at is not null and not ${isSilenced(sql)}) as alerts`,
    );
  },
});
