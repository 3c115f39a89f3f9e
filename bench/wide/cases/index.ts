import type { Case } from '../case.ts';
import { interfaceCases } from './interfaces.ts';
import { jobCases } from './jobs.ts';
import { runCases } from './runs.ts';
import { upkeepCases } from './upkeep.ts';

const near = { ...jobCases, ...runCases, ...interfaceCases, ...upkeepCases };

const distant = ['plain', 'groups', 'calls', 'workflows', 'loop'].map((name) => [
  `distant-${name}`,
  { ...near[name], distant: true },
]);

/** Shows how far away the proxy really puts the database. */
const roundTrip: Case = {
  size: [20, 'queries'],
  distant: true,
  async run({ sql, repeat }, size) {
    await sql`select 1`;
    await repeat('select 1', size, () => sql`select 1`);
  },
};

/** Every case, by the name that `--cases` takes. */
export const cases: Record<string, Case> = {
  ...near,
  'distant-round-trip': roundTrip,
  ...Object.fromEntries(distant),
};
