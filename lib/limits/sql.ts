import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import type { Scope } from './types.ts';

/** The column that holds a job's queue or group. */
export function scopeColumn(sql: Queryable, scope: Scope): Fragment {
  return scope === 'queue' ? sql`queue` : sql`group_name`;
}

/** The `RateLimit`, or null, of a row of `weir.limits` with this alias. */
export function rateLimitOf(sql: Queryable, alias: string): Fragment {
  const row = sql(alias);
  return sql`case when ${row}.rate_units is not null then
    json_build_object('units', ${row}.rate_units, 'per', (extract(epoch from ${row}.rate_per) * 1000)::bigint) end`;
}

/** A subquery: the settings that apply to a name, its own and its patterns'. */
export function settingsCovering(sql: Queryable, scope: Scope, name: Fragment): Fragment {
  return sql`(
    select * from weir.settings own where own.scope = ${scope} and own.name = ${name}
    union all
    select * from weir.settings wider
    where wider.scope = ${scope} and wider.pattern is not null and wider.name <> ${name} and ${name} <> ''
      and ${name} like wider.pattern escape '!')`;
}

/** A subquery: the pause in force on a name that ends last, if there is one. */
export function pauseCovering(sql: Queryable, scope: Scope, name: Fragment): Fragment {
  return sql`(
    select s.name, s.paused_until, s.pause_note from ${settingsCovering(sql, scope, name)} s
    where s.paused and coalesce(s.paused_until > now(), true)
    order by s.paused_until desc nulls first, s.name = ${name} limit 1)`;
}
