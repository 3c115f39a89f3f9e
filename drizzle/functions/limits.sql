-- The limits in force for a queue or group. Field by field, the most specific row wins (the exact name, then
-- the longest pattern), and within a row an override beats the config. Any matching pause pauses.
create or replace function weir.limits(
  p_scope text, p_name text, p_at timestamptz, p_without_override boolean default false
) returns table (
  cost_budget integer, concurrency_limit integer, limit_overridden boolean, paused boolean, min_slots integer,
  rate_units integer, rate_per interval,
  most_cost integer -- a job that costs more can never start
)
language sql stable as $$
  select winner.budget[2], winner.concurrency[2], coalesce(winner.concurrency[3] = 1, false),
    coalesce(winner.paused, false), winner.min_slots[2],
    winner.rate[2]::integer, winner.rate[3] * interval '1 millisecond', least(winner.budget[2], winner.rate[2]::integer)
  from (
    -- Arrays compare by their first element, so max() picks the value of the most specific row.
    select
      max(array[specificity, (coalesce(override -> 'costBudget', defaults -> 'costBudget') #>> '{}')::integer])
        filter (where override ? 'costBudget' or defaults ? 'costBudget') as budget,
      max(array[
        specificity,
        (coalesce(override -> 'concurrencyLimit', defaults -> 'concurrencyLimit') #>> '{}')::integer,
        (override ->> 'concurrencyLimit' is not null)::integer
      ]) filter (where override ? 'concurrencyLimit' or defaults ? 'concurrencyLimit') as concurrency,
      max(weir.ranked_rate(specificity, coalesce(override -> 'rateLimit', defaults -> 'rateLimit'))) as rate,
      max(array[specificity, (defaults ->> 'minSlots')::integer]) filter (where defaults ? 'minSlots') as min_slots,
      bool_or(paused) as paused
    from (
      select case when name = p_name then 1000 else length(name) end as specificity, defaults,
        case when override_until <= p_at or (p_without_override and name = p_name) then '{}' else override end
          as override,
        paused and coalesce(paused_until > p_at, true) as paused
      from (
        select * from weir.settings where scope = p_scope and name = p_name collate "C"
        union all
        select * from weir.settings
        where scope = p_scope and pattern is not null and name <> p_name collate "C"
          and p_name collate "C" like pattern escape '!'
      ) matching
      where p_name <> ''
    ) ranked
  ) winner
$$;
