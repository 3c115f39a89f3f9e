-- How many chains one claim may take, which bounds how long it holds the admission lock.
create or replace function weir.most_chains() returns integer language sql immutable as $$ select 1024 $$;
