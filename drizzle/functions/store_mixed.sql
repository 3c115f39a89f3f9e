-- The rest of `weir.store_jobs`, for any jobs. p_lanes has each spec's lane, or null where its jobs are not due.
create or replace function weir.store_mixed(
  p_ids bigint[], p_holders bigint[], p_specs weir.spec[], p_lanes uuid[], p_spec_numbers integer[], p_inputs json,
  p_at timestamptz
) returns bigint[] language plpgsql set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  with job as materialized (
    select id, number, input, p_lanes[number] as lane_id, (p_specs[number]).cost
    from (
      select unnest(p_ids) as id, unnest(p_holders) as holder, unnest(p_spec_numbers) as number,
        json_array_elements(p_inputs) as input
    ) given
    where holder is null or holder = id
  ), stored as (
    insert into weir.jobs select (weir.new_job(id, p_specs[number], input, p_at)).* from job
  ), ticketed as (
    insert into weir.ready (lane_id, ticket, job_id, cost, input_bytes)
    select lane_id, id, id, cost, octet_length(input::text) from job where lane_id is not null
    -- A claim reads a lane's tickets together, so they are stored together.
    order by number
  )
  insert into weir.arrivals
    (lane_id, queue, name, group_name, priority, concurrency_limit, mode, waiting, head, min_cost, max_cost)
  select lane_id, (spec).queue, (spec).name, (spec)."group", (spec).priority, (spec)."concurrencyLimit",
    weir.job_mode((spec).unprepared, 0), waiting, head, min_cost, max_cost
  from (
    select lane_id, p_specs[min(number)] as spec, count(*) as waiting, min(id) as head, min(cost) as min_cost,
      max(cost) as max_cost
    from job where lane_id is not null group by lane_id
  ) lane;
  if found then notify weir, 'work'; end if;

  if array_position(p_lanes, null) is not null then
    perform weir.place_jobs(array(
      select id from unnest(p_ids, p_spec_numbers) given (id, number) where p_lanes[number] is null
    ), p_at);
  end if;
  if p_holders is null then return p_ids; end if;
  return array(select case when holder = id then id else -holder end from unnest(p_ids, p_holders) given (id, holder));
end $$;
