import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { groupReader } from '../groups/reader.ts';
import { readBacklog } from '../jobs/backlog.ts';
import { findNames, isKnown, type ScopeReader } from '../limits/names.ts';
import { jobId, typedText } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { queueReader } from '../queues/reader.ts';
import type { Match } from './types.ts';

const perKind = 5;

/** A pattern such as `tenant:*` makes every name under it known, half-typed ones too. Those are not `listed`. */
type Found = Match & { listed: boolean };

/** Whatever has this id, or this text in its name: a few of each kind, an exact name first. */
export const findAnything = defineOperation({
  name: 'search.find',
  role: 'viewer',
  input: optionsObject({ text: typedText(200).default('') }),
  run: ({ sql }, { text }): Promise<Match[]> =>
    readBacklog(sql, async (tx) => {
      const id = jobId.safeParse(text).data;
      const [byId, ...byName] = await Promise.all([
        id ? findById(tx, id) : [],
        findLimited(tx, queueReader, text),
        text ? findLimited(tx, groupReader, text) : [],
        text ? findNamed(tx, text) : [],
      ]);
      const rank = ({ name, listed }: Found) => (!listed ? 2 : name === text ? 0 : 1);
      const ranked = byName.flat().sort((a, b) => rank(a) - rank(b));
      return [...byId, ...ranked.map(({ listed, ...match }) => match)];
    }),
});

function findById(sql: Queryable, id: string): Promise<Match[]> {
  return sql<Match[]>`
    select 'job' as kind, name, id from weir.jobs where id = ${id}
    union all select kind, name, id from weir.runs where id = ${id}
    union all select 'batch', name, id from weir.batches where id = ${id}`;
}

async function findLimited(sql: Queryable, reader: ScopeReader<unknown>, text: string): Promise<Found[]> {
  const [partial, exact] = await Promise.all([
    findNames(sql, reader, { search: text, limit: perKind }),
    text !== '' && isKnown(sql, reader, text),
  ]);
  const names = exact && !partial.includes(text) ? [...partial, text] : partial;
  return sql<Found[]>`
    select ${reader.scope}::text as kind, name, paused, place <= ${partial.length} as listed
    from unnest(${names}::text[]) with ordinality as found (name, place), weir.limits(${reader.scope}, name, now())
    order by place`;
}

function findNamed(sql: Queryable, text: string): Promise<Found[]> {
  return sql<Found[]>`
    select kind, name, true as listed from (
      select kind, name, row_number() over (partition by kind order by name <> ${text}, name) as place from (
        select 'pool', name collate "C" from weir.settings where scope = 'pool' and defaults <> '{}'
        union select 'pool', pool from weir.workers where expires_at > now()
        union select 'schedule', name from weir.schedules where removed_at is null
        union select 'handler', name from weir.counts
        union select 'handler', name from weir.releases, jsonb_object_keys(settings -> 'handlers') as name
          where current and name !~ ':(failed|advance)$'
      ) known (kind, name)
      where strpos(lower(name collate "default"), lower(${text})) > 0
    ) ranked where place <= ${perKind} order by kind, place`;
}
