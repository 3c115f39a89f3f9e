import { type JobState, jobStates } from '@/lib/jobs/types.ts';
import { CountTabs } from '../ui/count-tabs.tsx';
import { formatNumber } from '../ui/format.ts';
import { stateLooks } from './job-states.ts';

interface StateTabsProps {
  current: JobState | null;
  counts: Record<JobState, number> | undefined;
  onChange: (state: JobState | null) => void;
}

/** The states, each with its count. */
export function StateTabs({ current, counts, onChange }: StateTabsProps) {
  const total = Object.values(counts ?? {}).reduce((sum, count) => sum + count, 0);
  const tabs = [null, ...jobStates].map((state) => ({
    value: state,
    label: state ? stateLooks[state].label : 'All',
    count: counts && formatNumber(state ? counts[state] : total),
    tone: state === 'failed' ? ('bad' as const) : undefined,
  }));
  return <CountTabs label="States" tabs={tabs} current={current} onChange={onChange} />;
}
