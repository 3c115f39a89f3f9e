/** What a database is filled with. */
export type Sizes = Record<
  'completed' | 'failed' | 'waiting' | 'scheduled' | 'groups' | 'runs' | 'batches' | 'audit',
  number
>;

/** Everything in proportion to the completed jobs: beside 10 million, 1 million wait and 500,000 have failed. */
export function sizesFor(completed: number, groups = Math.ceil(completed / 100)): Sizes {
  const part = (divisor: number) => Math.ceil(completed / divisor);
  return {
    completed,
    failed: part(20),
    // Half have a group, and every group has some.
    waiting: Math.max(part(10), 2 * groups),
    scheduled: part(100),
    groups,
    runs: part(100),
    batches: part(1000),
    audit: part(100),
  };
}
