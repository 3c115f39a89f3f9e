-- The rows of the lanes' summary. Each is many lanes added up, under the id, group and head of the oldest of them.
-- Every lane with a group is in one bundle with no `pattern`, and in one more for each pattern that it matches.
create or replace view weir.bundles as
select bundle.*
from weir.lane_summary, jsonb_to_recordset(bundles) as bundle (
  pattern text collate "C", lane_id uuid, queue text collate "C", name text collate "C", group_name text collate "C",
  waiting bigint, unparked bigint, min_cost integer, max_cost integer, head bigint, first_ticket bigint, aside boolean
);
