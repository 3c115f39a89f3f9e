import { createParser, type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs';
import { jobStates } from '@/lib/jobs/types.ts';

/** Several names in one value, as the API takes them: a JSON array, since a name may hold any separator. */
export const writeNames = (names: string[]): string | null =>
  names.length > 0 ? JSON.stringify(names) : null;

/** See `writeNames`. Anything else is one name. */
export function readNames(text: string | null | undefined): string[] {
  if (!text) return [];
  try {
    return text.startsWith('["') ? (JSON.parse(text) as unknown[]).map(String) : [text];
  } catch {
    return [text];
  }
}

/** An empty value filters nothing. */
const text = createParser({ parse: (value) => value || null, serialize: String });

/** The Jobs screen's state, all of it in the URL. */
export const jobsParams = {
  state: parseAsStringLiteral(jobStates),
  queue: text,
  name: text,
  group: text,
  tag: text,
  input: text,
  cause: text,
  since: text,
  until: text,
  hide: text,
  cursor: parseAsString,
};

/** What a list of jobs, or an action on them, is narrowed by. */
export type JobsFilter = Partial<Omit<inferParserType<typeof jobsParams>, 'cursor'>>;
