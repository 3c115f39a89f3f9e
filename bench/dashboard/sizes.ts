/** What a database is filled with. */
export type Sizes = Record<
  'completed' | 'failed' | 'waiting' | 'scheduled' | 'groups' | 'runs' | 'batches' | 'audit',
  number
>;

/** Everything in proportion to the completed jobs: beside 10 million, 1 million wait and 500,000 have failed. */
export function sizesFor(completed: number): Sizes {
  const part = (divisor: number) => Math.ceil(completed / divisor);
  return {
    completed,
    failed: part(20),
    waiting: part(10),
    scheduled: part(100),
    groups: part(100),
    runs: part(100),
    batches: part(1000),
    audit: part(100),
  };
}
