'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { Page } from '@/lib/jobs/types.ts';
import type { RunCounts, RunDefinition, RunSummary } from '@/lib/runs/read/types.ts';
import { type RunKind, type RunStatus, runStatuses } from '@/lib/runs/types.ts';
import { useLive } from '../data/use-live.ts';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { type CountTab, CountTabs } from '../ui/count-tabs.tsx';
import { Select } from '../ui/fields.tsx';
import { formatNumber } from '../ui/format.ts';
import { Pager } from '../ui/pager.tsx';
import { Code, Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { kindWords, statusLooks } from './run.ts';
import { runColumns } from './run-columns.tsx';
import { StartRun } from './start-run.tsx';

const params = { status: parseAsStringLiteral(runStatuses), name: parseAsString, cursor: parseAsString };

function statusTabs(counted: RunCounts | undefined): CountTab<RunStatus | null>[] {
  const countOf = (statuses: readonly RunStatus[]) => {
    if (!counted) return undefined;
    const counts = statuses.map((status) => counted.counts[status]);
    return (
      formatNumber(counts.reduce((sum, count) => sum + count)) + (counts.includes(counted.cap) ? '+' : '')
    );
  };
  return [
    { value: null, label: 'All', count: countOf(runStatuses) },
    ...runStatuses.map((status) => {
      const { label, tone } = statusLooks[status];
      return {
        value: status,
        label,
        count: countOf([status]),
        ...((tone === 'warn' || tone === 'bad') && { tone }),
      };
    }),
  ];
}

function NoRuns({ kind, filtered, defined }: { kind: RunKind; filtered: boolean; defined: boolean }) {
  const { noun } = kindWords[kind];
  if (filtered) return <Empty title={`No ${noun} matches`}>Choose another status or name.</Empty>;
  if (defined) {
    return (
      <Empty title={`No ${noun}s yet`}>
        Start one with <Code>{`weir.${kind}s.start()`}</Code>, or by hand with the button above.
      </Empty>
    );
  }
  return (
    <Empty title={`No ${kind}s yet`}>
      Write one with <Code>{kind === 'workflow' ? 'defineWorkflow' : 'defineMachine'}</Code>, list it under{' '}
      <Code>{`${kind}s`}</Code> in your config, and run <Code>npx weir work</Code>.
    </Empty>
  );
}

/** Workflow runs or machines by status, each with a meter of the limit that it is nearest to. */
export function RunsScreen({ kind }: { kind: RunKind }) {
  const [{ status, name, cursor }, setParams] = useQueryStates(params, { history: 'push' });
  const live = useLive<Page<RunSummary>>(`/${kind}s`, { status, name, cursor });
  const counts = useLive<RunCounts>(`/${kind}s/counts`, { name }, { keepPrevious: true }).data;
  const definitions = useLive<{ items: RunDefinition[] }>(
    `/${kind}s/definitions`,
    {},
    { everyMs: 5_000 },
  ).data;
  const names = definitions?.items.map((definition) => definition.name) ?? [];
  const choices = name === null || names.includes(name) ? names : [name, ...names];
  const { title } = kindWords[kind];

  return (
    <>
      <ScreenHeader title={title}>
        {choices.length > 0 && (
          <Select
            aria-label="Name"
            compact
            className="max-w-44 truncate sm:max-w-64"
            value={name ?? ''}
            onChange={({ target }) => setParams({ name: target.value || null, cursor: null })}
          >
            <option value="">All {kind}s</option>
            {choices.map((choice) => (
              <option key={choice} value={choice}>
                {choice}
              </option>
            ))}
          </Select>
        )}
        {names.length > 0 && <StartRun kind={kind} names={names} chosen={name} />}
      </ScreenHeader>
      <CountTabs
        label="Statuses"
        tabs={statusTabs(counts)}
        current={status}
        onChange={(next) => setParams({ status: next, cursor: null })}
      />
      <Card>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              label={title}
              columns={runColumns(kind)}
              items={items}
              keyOf={(run) => run.id}
              empty={
                <NoRuns kind={kind} filtered={Boolean(status ?? name ?? cursor)} defined={names.length > 0} />
              }
            />
          )}
        </Loaded>
      </Card>
      <Pager
        cursor={cursor}
        nextCursor={live.data?.nextCursor}
        onChange={(next) => setParams({ cursor: next }, { scroll: true })}
      />
    </>
  );
}
