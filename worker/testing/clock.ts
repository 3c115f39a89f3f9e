import type { Sql } from '../../lib/db/connect.ts';
import { WeirError } from '../../lib/errors.ts';

/** Postgres looks in `pg_catalog` first unless the path names it, so this lets the clock's functions hide its own. */
export const searchPath = 'public, weir_clock, pg_catalog';

const readings = {
  now: 'stable',
  transaction_timestamp: 'stable',
  statement_timestamp: 'stable',
  clock_timestamp: 'volatile',
};

/** A test database's clock. All of Weir's times come from the database, so moving it moves them all. */
export class Clock {
  private aheadMs = 0;

  private constructor(private readonly sql: Sql) {}

  /** Call it before migrating: a column's default keeps the `now()` that it found when it was made. */
  static async install(sql: Sql): Promise<Clock> {
    const clock = new Clock(sql);
    await sql`create schema weir_clock`;
    await clock.advance(0);
    const [row] = await sql`select 'now'::regproc = 'weir_clock.now'::regproc as installed`;
    if (row?.installed) return clock;
    throw new WeirError(
      'invalid',
      "The test database's clock cannot be moved, because the URL or its role sets a search_path. " +
        'Use a URL and role without one, or unset DATABASE_URL to test on a private Postgres.',
    );
  }

  /** Keeps the worker's lease from running out as time jumps. Call it after migrating. */
  async spareLeases(): Promise<void> {
    await this.sql.unsafe(`
      create function weir_clock.spare_lease() returns trigger language plpgsql as $$
        begin new.expires_at := '9000-01-01'; return new; end
      $$;
      create trigger spare_lease before insert or update on weir.workers
      for each row execute function weir_clock.spare_lease()`);
  }

  async advance(ms: number): Promise<void> {
    this.aheadMs += ms;
    const functions = Object.entries(readings).map(
      ([name, volatility]) => `
        create or replace function weir_clock.${name}() returns timestamptz language sql ${volatility}
        as 'select pg_catalog.${name}() + make_interval(secs => ${this.aheadMs / 1000})'`,
    );
    await this.sql.unsafe(functions.join(';'));
  }

  async now(): Promise<Date> {
    const [{ now }] = await this.sql<[{ now: Date }]>`select now()`;
    return now;
  }

  /** The milliseconds, at least 1, until something happens by itself. Null if nothing will. */
  async untilNextEvent(): Promise<number | null> {
    const [{ ms }] = await this.sql<[{ ms: number | null }]>`
      select 1000 * date_part('epoch', least(
        (select min(ready_at) from weir.delayed where ready_at < weir.parked_until()),
        (select min(due_at) from weir.wakeups),
        (select min(next_at) from weir.schedules where removed_at is null)
      ) - now()) as ms`;
    return ms === null ? null : Math.max(1, Math.ceil(ms));
  }
}
