-- What failures have in common when they have one cause: the queue, the handler, and the message without what
-- differs from job to job. An HTTP status is the one number that counts, since clients such as axios say little else.
create or replace function weir.cause_of(p_queue text, p_name text, p_message text)
returns text language sql stable as $$
  select encode(substr(sha256(convert_to(row(
    p_queue, p_name,
    case when p_message ~* 'status|http' then
      substring(p_message from E'(?i)\\m(?:status(?:[ _]?code)?|http(?:/[\\d.]+)?)"?[ :=]{1,3}([1-5]\\d\\d)\\M')
    end,
    -- Messages are stored cut short, and a longer id moves the cut.
    left(regexp_replace(regexp_replace(regexp_replace(p_message,
      -- What follows a URL's host.
      E'(://[^/\\s]+)/[^\\s"''<>)]*', E'\\1', 'g'),
      -- Email addresses, words with a digit, and ids such as cus_NffrFeUfNV.
      E'[\\w.+-]+@[\\w.-]+|[\\w-]*\\d[\\w-]*|\\m[a-z]+_[a-z]*[A-Z][A-Za-z]{7,}', '#', 'g'),
      -- Dates, decimals and lists of ids are one value each.
      E'#(?:[\\s.,:/+]+#)+', '#', 'g'), 180)
  )::text, 'UTF8')), 1, 8), 'hex')
$$;
