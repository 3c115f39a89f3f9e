import type { Fragment } from 'postgres';
import { arrivals, groupBacklogs, recentGroups, summarised } from '../backlog/lanes.ts';
import type { Queryable } from '../db/connect.ts';
import { isFinished, jobStates } from '../jobs/types.ts';
import { containing, type NameQuery, type ScopeReader } from '../limits/names.ts';
import { readStatuses } from '../limits/status.ts';
import type { GroupStatus } from '../overview/types.ts';

/** A group exists only through its jobs and settings. One that ran lately stays listed, so rows do not flicker. */
export const groupReader: ScopeReader<GroupStatus> = {
  scope: 'group',
  alsoListed: (sql, query) => [
    ...(query?.search ? searchedLanes(sql, query.search, query) : [sql`select group_name from weir.lanes`]),
    ...(query ? [pagedNames(sql, query)] : []),
    sql`select group_name from ${arrivals(sql)}`,
    sql`select * from (${recentGroups(sql)}) recent where not ${summarised(sql)}`,
    sql`select jsonb_object_keys(groups) from (select groups from weir.flushes order by at desc limit 20) latest`,
  ],
  alsoKnown: (sql, name) => [
    sql`select group_name from weir.delayed`,
    ...jobStates
      .filter(isFinished)
      .map((state) => sql`select group_name from weir.finished_in(${state}, ${name})`),
    sql`select name from weir.rollups where scope = 'group'`,
  ],
  backlogs: (sql, query) =>
    query.search
      ? sql`(
          select name, max(waiting) as waiting from (
            select * from ${groupBacklogs(sql)} longest
            union all
            select name, (select sum(waiting) from weir.lanes where group_name = found.name)
            from (${pagedNames(sql, query)}) found
          ) either group by name)`
      : groupBacklogs(sql),
  statuses: (sql, names) => readStatuses(sql, 'group', names),
};

/** Where a summary answers the search, a group that is newer than it is still found by how its name begins. */
function searchedLanes(sql: Queryable, search: string, { after = '', limit }: NameQuery): Fragment[] {
  return [
    sql`select group_name from weir.lanes where not ${summarised(sql)}`,
    sql`
      select distinct group_name from weir.lanes where group_name >= ${search} and group_name > ${after}
      order by 1 limit ${limit}`,
  ];
}

/** A query: the first names of the summary that match. It opens no page that lacks the text. */
function pagedNames(sql: Queryable, { search = '', after = '', limit }: NameQuery): Fragment {
  return sql`
    select name collate "C" from (
      select * from (select * from weir.group_pages where last_name > ${after} order by number offset 0) page
      where strpos(lowered, lower(${search})) > 0 offset 0
    ) page, unnest(names) name
    where name collate "C" > ${after} and ${containing(sql, search)} limit ${limit}`;
}
