-- Jobs of one lane that a worker runs one after another, in one slot and on one cost. Most chains are one job.
-- Jobs that are only being prepared have no cost.
create type weir.chain as (
  queue text collate "C", name text collate "C", group_name text collate "C", cost integer, claimed_at timestamptz,
  job_ids bigint[]
);
alter table weir.leases add column chains weir.chain[] not null default '{}';

-- A lease is rewritten at every exchange; compressing it would cost more than writing it.
alter table weir.leases alter column chains set storage external;

-- A claim looks into this list for every lane, and would expand a compressed one each time.
alter table weir.workers alter column handlers set storage external;

-- Postgres's own compression takes several times as long as all else that is done with a large value.
do $$ begin
  alter table weir.jobs alter column input set compression lz4;
  alter table weir.finished alter column result set compression lz4;
  alter table weir.runs alter column state set compression lz4;
  alter table weir.branches alter column value set compression lz4, alter column result set compression lz4;
exception when feature_not_supported then null;
end $$;

-- What jobs that are stored together may share; see `JobSpec` in lib/jobs/enqueue-encode.ts.
create type weir.spec as (
  cost integer, priority integer, "maxAttempts" integer,
  name text collate "C", queue text collate "C", "group" text collate "C",
  "concurrencyLimit" integer, tags text[], "delayMs" float8, "runAt" timestamptz, unprepared jsonb, "runId" bigint,
  traceparent text, "uniqueKey" text
);

-- What a worker can take on; see `Appetite` in lib/workers/protocol.ts.
create type weir.appetite as (
  modes text[], weights real[], needs integer[], slots integer, capacity real, leads jsonb, floors jsonb,
  process_room integer, host_room integer, promised integer, unstarted bigint[]
);

-- Room on the page lets a claim update a lane without touching its indexes.
alter table weir.lanes set (fillfactor = 50);

-- Giving pages back to the system takes an exclusive lock, which would stall claims and enqueues, and these
-- tables need the pages again soon.
alter table weir.arrivals set (vacuum_truncate = false);
alter table weir.ready set (vacuum_truncate = false);
alter table weir.lanes set (vacuum_truncate = false);
alter table weir.leases set (vacuum_truncate = false, toast.vacuum_truncate = false);

-- What a job of a run reports as it completes; see `MoveRow` in lib/runs/move.ts.
create type weir.move as (
  job bigint, run bigint, root bigint, version integer, phase text, step text, seq integer, needed integer,
  position json, state json, state_bytes integer, transitions integer, items integer, cost bigint, started integer,
  ending text, error json, missing text, undoable boolean, rewakes boolean, wake_in_ms float8,
  left_seq integer, left_as text, left_change json, left_error json, consumed bigint[], terms jsonb, effects json
);

-- A page's rows are mostly updated together, and room for all of them again spares the indexes.
alter table weir.runs set (fillfactor = 45);
alter table weir.branches set (fillfactor = 45);
alter table weir.transitions set (fillfactor = 45);

-- The lanes' summary is taken again whenever it is missing, so it needs no log. It is read far more often than it is
-- written, so none of it is compressed.
alter table weir.lane_summary set unlogged, alter bundles set storage external, alter longest set storage external;
alter table weir.group_pages set unlogged,
  alter names set storage external, alter lowered set storage external;

-- These have no primary key. Under a publication of all tables, Postgres would refuse to delete from them.
alter table weir.counts replica identity full;
alter table weir.wakeups replica identity full;
