import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, hasStatus, isFinal, type Wire } from './api.ts';
import { type Query, withQuery } from './paths.ts';

/** The last answer, kept through an outage, and the error of the last request if it failed. */
export interface Live<Result> {
  data: Wire<Result> | undefined;
  error: Error | null;
  /** The request that `data` answers: a list keyed by it starts afresh when its question changes. */
  source: string | undefined;
}

/** As seldom as leaves a screen within 2 s of the truth: every poll takes time from workers on the same database. */
export const liveMs = 1_750;

interface LiveOptions {
  everyMs?: number;
  enabled?: boolean;
  /** Shows the answer to the previous query until this one has its own. */
  keepPrevious?: boolean;
  /** Shows nothing from the cache: a form must start from the values as they are now. */
  fresh?: boolean;
  /** Not what the screen is about, so it has no say in whether the screen is called live. */
  incidental?: boolean;
}

/** Polls the API. The next request waits for the last one, and a hidden tab sends none. */
export function useLive<Result>(path: string, query?: Query, options: LiveOptions = {}): Live<Result> {
  const { everyMs = liveMs, enabled = true, keepPrevious = false, fresh = false } = options;
  const url = withQuery(path, query);
  const { data, error, isSuccess, isPlaceholderData, isFetchedAfterMount } = useQuery({
    queryKey: ['live', url],
    queryFn: async () => ({ source: url, answer: await api.get<Result>(url) }),
    refetchInterval: ({ state }) => (isFinal(state.error) ? false : everyMs),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    meta: { everyMs, incidental: options.incidental },
    enabled,
  });

  // A query with no data forgets its error on every new try, which would flash the loading state.
  const [failure, setFailure] = useState<{ url: string; error: Error } | null>(null);
  if (error && failure?.error !== error) setFailure({ url, error });
  if (failure && isSuccess && !isPlaceholderData) setFailure(null);
  const lastError = error ?? (failure?.url === url ? failure.error : null);

  const unusable =
    hasStatus(lastError, 404) || (lastError && isPlaceholderData) || (fresh && !isFetchedAfterMount);
  return { data: unusable ? undefined : data?.answer, error: lastError, source: data?.source };
}
