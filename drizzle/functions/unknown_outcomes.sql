-- At-most-once calls that began and will never say how they ended.
create or replace view weir.unknown_outcomes as
select hash, name, key, job_id, stopped_job_ids, changed_at as started_at from weir.once_keys
where name is not null and changed_at >= now() - weir.once_kept()
  and (state = 'unknown' or not weir.holds(worker_id, job_id));
