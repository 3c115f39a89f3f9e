import { rows } from '../rows/index.ts';
import type { Outcome, Row, Trial } from '../rows/row.ts';
import { launch, type Stop } from './launch.ts';
import type { Store } from './postgres.ts';

/** A trial of a row, before it has a database. */
export type Plan = Omit<Trial, 'url'> & { row: keyof typeof rows };

/** Prepares a row in an empty store, has a new process measure it, and deletes the store. */
export async function runOnce(plan: Plan, store: Store): Promise<Outcome> {
  const row: Row = rows[plan.row];
  const trial = { ...plan, url: store.url };
  const stops: Stop[] = [store.stop];
  try {
    await row.prepare?.(trial, (stop) => stops.unshift(stop));
    const patience = plan.capSeconds + 120 + (row.longestSeconds ?? 0) * plan.scale;
    const { report, stop } = await launch<Outcome>(new URL('trial.ts', import.meta.url), trial, patience);
    stops.unshift(stop);
    return report;
  } catch (error) {
    return { values: {}, faults: [`the run failed: ${(error as Error).message}`] };
  } finally {
    for (const stop of stops) await stop();
  }
}
