import { focusManager, type Query, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { isFinal } from '../data/api.ts';
import { useNow } from '../data/use-now.ts';
import { formatEstimate } from '../ui/format.ts';
import { Status } from '../ui/status.tsx';

const graceMs = 4_000;

const hasData = ({ state }: Query): boolean => state.data !== undefined;
const isFailing = ({ state }: Query): boolean => state.errorUpdatedAt > state.dataUpdatedAt;

/** Whether what is on screen is current and, if not, how old it is. When `quiet`, it speaks only of trouble. */
export function Freshness({ quiet }: { quiet: boolean }) {
  useNow();
  // A screen that has just come into view gets the time to ask before it is called stale.
  const [inViewSince, setInViewSince] = useState(Date.now);
  useEffect(() => focusManager.subscribe(() => setInViewSince(Date.now())), []);
  const isLate = ({ state, meta }: Query): boolean =>
    Date.now() - Math.max(state.dataUpdatedAt, inViewSince) > Number(meta?.everyMs) + graceMs;

  const queries = useQueryClient()
    .getQueryCache()
    .findAll({ queryKey: ['live'], type: 'active' })
    .filter(({ state, meta }) => !meta?.incidental && !isFinal(state.error));
  const behind = queries.filter((query) => hasData(query) && (isFailing(query) || isLate(query)));

  if (behind.length === 0) {
    if (queries.some(isFailing)) return <Status tone="bad">Not connected</Status>;
    return !quiet && queries.some(hasData) && <Status tone="good">Live</Status>;
  }

  const age = formatEstimate(Date.now() - Math.min(...behind.map(({ state }) => state.dataUpdatedAt)));
  const cause = behind.find(isFailing)?.state.error?.message;
  return (
    <>
      <Status tone="warn">Stale, {age} old</Status>
      {cause && (
        <div className="pointer-events-none fixed inset-x-3 bottom-3 z-30 flex md:bottom-6 md:left-58">
          <p className="max-w-2xl rounded-card border border-warn bg-card px-4 py-2.5 shadow-float">
            <b>Showing data from {age} ago.</b> <span role="alert">{cause}</span>
          </p>
        </div>
      )}
    </>
  );
}
