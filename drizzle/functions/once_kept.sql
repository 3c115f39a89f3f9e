-- How long ctx.once remembers a key.
create or replace function weir.once_kept() returns interval language sql immutable as $$ select interval '30 days' $$;
