// Whether any limit was passed, as measured inside the handlers.
import type { Run } from './evidence.ts';
import limits from './limits.json' with { type: 'json' };
import type { Edit, Story } from './story.ts';

/** An edit takes effect on every host within this. */
const editMs = 2000;

type Configured = Partial<Record<Edit['limit'], number>> & { rateLimit?: { units: number; per: number } };

function configuredFor(gate: string): Configured {
  const [scope, name] = gate.split(' ') as ['queues' | 'groups', string];
  const ofScope: Record<string, Configured> = limits[scope];
  return ofScope[name] ?? ofScope[name.replace(/:.*/, ':*')] ?? {};
}

/** The highest value that may have been in force when a job that started at `at` was admitted. */
function ceiling(configured: number | undefined, edits: Edit[], at: number): number {
  let highest = configured ?? Number.POSITIVE_INFINITY;
  let unconfirmed = 0;
  for (const { value, sentAt, doneAt } of edits) {
    if (sentAt > at) break;
    if (doneAt !== undefined && doneAt + editMs < at) highest = Math.max(value, unconfirmed);
    else highest = Math.max(highest, value);
    unconfirmed = doneAt === undefined ? Math.max(unconfirmed, value) : 0;
  }
  return highest;
}

/** Says where a limit was passed, and counts the starts that filled one exactly. */
export function checkLimits(runs: Run[], story: Story, found: (finding: string) => void): number {
  const byGate = new Map<string, Run[]>();
  for (const run of runs.filter(({ thawed }) => !thawed)) {
    for (const gate of [`queues ${run.queue}`, ...(run.group ? [`groups ${run.group}`] : [])]) {
      byGate.get(gate)?.push(run) ?? byGate.set(gate, [run]);
    }
  }

  let reached = 0;
  const weigh = (what: string, run: Run, used: number, most: number) => {
    if (used > most)
      found(`limit passed: ${what} was ${used} of ${most} when job ${run.job} started at ${run.at}`);
    if (used === most) reached++;
  };
  const costOf = (some: Run[]) => some.reduce((sum, { cost }) => sum + cost, 0);

  for (const [gate, ofGate] of byGate) {
    const configured = configuredFor(gate);
    const { rateLimit } = configured;
    const editsOf = (limit: Edit['limit']) =>
      story.edits.filter((edit) => edit.gate === gate && edit.limit === limit);
    const [budgets, counts] = [editsOf('costBudget'), editsOf('concurrencyLimit')];
    let running: Run[] = [];
    let recent: Run[] = [];
    for (const run of ofGate) {
      running = [...running.filter(({ until }) => until > run.at), run];
      weigh(`${gate} costBudget`, run, costOf(running), ceiling(configured.costBudget, budgets, run.at));
      weigh(
        `${gate} concurrencyLimit`,
        run,
        running.length,
        ceiling(configured.concurrencyLimit, counts, run.at),
      );
      if (!rateLimit) continue;
      recent = [...recent.filter(({ at }) => at > run.at - rateLimit.per), run];
      weigh(`${gate} rateLimit`, run, costOf(recent), rateLimit.units);
    }
  }

  // An attempt that is run again after a crash is free.
  const paid = new Set<string>();
  const spent = new Map<number, number>();
  const limitsOf = new Map(story.runs.map(({ n, limits }) => [n, limits]));
  for (const run of runs) {
    if (run.tree === undefined || paid.has(`${run.job}/${run.attempt}`)) continue;
    paid.add(`${run.job}/${run.attempt}`);
    spent.set(run.tree, (spent.get(run.tree) ?? 0) + run.cost);
    const most = limitsOf.get(run.tree)!.findLast(({ sentAt }) => sentAt <= run.at)!.value;
    weigh(`workflow ${run.tree} maxCostUnits`, run, spent.get(run.tree)!, most);
  }
  return reached;
}
