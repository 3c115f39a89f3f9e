import postgres from 'postgres';

/** Counts the rows of `from`, which is a table with any conditions. */
export type Count = (from: string, ...values: string[]) => Promise<number>;

/** Opens a connection to count on, now, so that no clock includes that. */
export async function openCounter(url: string): Promise<Count> {
  const sql = postgres(url, { max: 1 });
  await sql`select 1`;
  return async (from, ...values) => (await sql.unsafe(`select count(*)::int from ${from}`, values))[0]?.count;
}
