import { setTimeout as sleep } from 'node:timers/promises';
import postgres, { type Sql, type TransactionSql } from 'postgres';
import { WeirError } from '../errors.ts';
import { type Release, readRelease, type Step } from './migration-files.ts';

/** What the ledger remembers of an applied step. */
interface LedgerEntry {
  name: string;
  hash: string;
  version: string;
}

/** Options of {@link migrate}. */
export interface MigrateOptions {
  /** The SQL to apply; by default, this release's. */
  release?: Release;
  /** For how many milliseconds to keep trying while other sessions hold the tables. */
  patience?: number;
}

const MIGRATOR_LOCK = "hashtextextended('weir.migrate', 0)";
const LOCK_ERRORS = ['55P03', '40P01'];
const PAUSE_MS = 1000;

// Workers queue behind DDL that waits for a lock, so it gives up quickly and tries again.
// CREATE SCHEMA IF NOT EXISTS would need a privilege that the owner of an existing schema may lack.
const PREAMBLE = `set local lock_timeout = '500ms';
set local statement_timeout = 0;
set local check_function_bodies = off;
set local client_min_messages = warning;
do $$ begin if to_regnamespace('weir') is null then create schema weir; end if; end $$;
create table if not exists weir.migrations (
  name text primary key,
  hash text not null,
  version text not null,
  applied_at timestamptz not null default now()
);`;

/** Brings the database up to this release, and returns the names of the steps it had to apply. */
export async function migrate(sql: Sql, options: MigrateOptions = {}): Promise<string[]> {
  const { release = readRelease(), patience = 60_000 } = options;
  let giveUpAt: number | undefined;
  while (pendingSteps(release, await readLedger(sql)).length > 0) {
    const applied = await sql.begin('isolation level read committed', async (tx) => {
      const [lock] = await tx.unsafe(`select pg_try_advisory_xact_lock(${MIGRATOR_LOCK}) as taken`);
      if (!lock?.taken) return undefined;
      try {
        return await tx.savepoint((attempt) => applyPending(attempt, release));
      } catch (error) {
        if (!(error instanceof postgres.PostgresError && LOCK_ERRORS.includes(error.code))) throw error;
        giveUpAt ??= Date.now() + patience;
        if (Date.now() >= giveUpAt) throw keptLocked(patience);
        // It pauses with the migrators' lock held. Otherwise the others would take turns to hold the workers up.
        await sleep(PAUSE_MS);
        return undefined;
      }
    });
    if (applied) return applied;
    await sleep(100);
  }
  return [];
}

/** The script that {@link migrate} runs on an empty database. */
export function migrationSql(release = readRelease()): string {
  const steps = pendingSteps(release, []).map((step) => stepSql(step, release));
  const lock = `select pg_advisory_xact_lock(${MIGRATOR_LOCK});`;
  return `${['begin;', lock, PREAMBLE, ...steps, 'commit;'].join('\n\n')}\n`;
}

/** Throws unless the database is at this release or a later one. */
export async function assertMigrated(sql: Sql, release = readRelease()): Promise<void> {
  const ledger = await readLedger(sql);
  const pending = pendingSteps(release, ledger).map((step) => step.name);
  if (pending.length === 0) return;
  throw new WeirError(
    'unavailable',
    ledger.length === 0
      ? "This database does not have Weir's tables yet. Run `weir migrate`."
      : `This database is behind Weir ${release.version} (to apply: ${pending.join(', ')}). Run \`weir migrate\`.`,
  );
}

function keptLocked(patience: number): WeirError {
  return new WeirError(
    'unavailable',
    `Nothing was migrated, because another session kept Weir's tables locked for ${patience / 1000} s. ` +
      'End the long transaction (see pg_stat_activity) and run `weir migrate` again.',
  );
}

async function applyPending(tx: TransactionSql, release: Release): Promise<string[]> {
  const [{ encoding } = {}] = await tx`select current_setting('server_encoding') as encoding`;
  if (encoding !== 'UTF8') {
    // Any other would refuse some names, inputs and error messages, and a job's result could then never be settled.
    throw new WeirError(
      'invalid',
      `Weir needs a database with the encoding UTF8, and this one has ${encoding}. Create one with \`create database NAME encoding 'UTF8' template template0\`.`,
    );
  }
  const steps = pendingSteps(release, await readLedger(tx));
  if (steps.length > 0) await tx.unsafe(PREAMBLE);
  for (const step of steps) await tx.unsafe(stepSql(step, release));
  return steps.map((step) => step.name);
}

async function readLedger(sql: Sql | TransactionSql): Promise<LedgerEntry[]> {
  // A plain query of the catalogue, because name lookups are cached and can miss another migrator's commit.
  const found = await sql`select from pg_tables where schemaname = 'weir' and tablename = 'migrations'`;
  return found.length === 0 ? [] : sql<LedgerEntry[]>`select name, hash, version from weir.migrations`;
}

function pendingSteps(release: Release, ledger: LedgerEntry[]): Step[] {
  const applied = new Map(ledger.map((entry) => [entry.name, entry]));
  const rewritten = release.migrations.find(({ name, hash }) => (applied.get(name)?.hash ?? hash) !== hash);
  if (rewritten) {
    throw new WeirError(
      'unavailable',
      `This database was made by an unreleased build of Weir whose migration ${rewritten.name} differs. ` +
        'Start afresh: delete the .weir folder (local database) or run `drop schema weir cascade`.',
    );
  }
  const missing = release.migrations.filter((step) => !applied.has(step.name));
  // A migration may drop a function or a view in order to change its shape.
  if (missing.length > 0) return [...missing, release.functions];

  const functions = applied.get(release.functions.name);
  if (!functions) return [release.functions];
  const databaseIsNewer =
    ledger.length > release.migrations.length + 1 || isLater(functions.version, release.version);
  return databaseIsNewer || functions.hash === release.functions.hash ? [] : [release.functions];
}

/** Compares versions; the closing `z` puts 1.0.0 after 1.0.0-rc.1. */
function isLater(version: string, other: string): boolean {
  return `${version}-z`.localeCompare(`${other}-z`, 'en', { numeric: true }) > 0;
}

function stepSql(step: Step, release: Release): string {
  return `-- ${step.name}
${step.text}

insert into weir.migrations (name, hash, version) values ('${step.name}', '${step.hash}', '${release.version}')
on conflict (name) do update set hash = excluded.hash, version = excluded.version, applied_at = now();`;
}
