import { z } from 'zod';
import { type Config, payloadSize } from '../config/define.ts';
import { optionsObject, validate, wholeNumber } from '../config/validate.ts';
import { connect, type Sql } from '../db/connect.ts';
import { resolveDatabaseUrl } from '../db/url.ts';
import { WeirError } from '../errors.ts';
import { type Call, createCall } from './call.ts';
import { createControls } from './controls.ts';
import { createEnqueuer, type Sponsor } from './enqueuer.ts';
import { Pending } from './pending.ts';
import { createRunControls, type StartSponsor } from './runs.ts';
import { type Database, withTransaction, wrap } from './scope.ts';
import type { Client, ClientOptions } from './types.ts';
import { createWriter, type Writer } from './writer.ts';

export type { Client, ClientOptions, EnqueueOptions } from './types.ts';

const optionsSchema = optionsObject({
  databaseUrl: z.string('must be a string').optional(),
  maxConnections: wholeNumber(1, 1000).optional(),
  maxInputSize: payloadSize,
});

/** Makes a client. It neither looks for the database nor connects until a call needs to. */
export function createClient<C extends Config = Config>(options: ClientOptions = {}): Client<C> {
  // Checked apart, because the usual message would repeat the value, password and all.
  if (typeof options !== 'object' || typeof (options?.databaseUrl ?? '') !== 'string') {
    throw new WeirError('invalid', "Give the URL as text in an object: createClient({ databaseUrl: '…' }).");
  }
  const { databaseUrl, maxConnections, maxInputSize } = validate(optionsSchema, options, 'createClient');
  const calls = new Pending();
  let sql: Sql | undefined;
  let closing: Promise<void> | undefined;

  function database(): Sql {
    // A call under way keeps the process alive and an idle connection does not, so a script need not close.
    sql ??= connect(resolveDatabaseUrl(databaseUrl), { maxConnections, unref: true });
    return sql;
  }

  return assemble(database, createCall(database, calls), createWriter(database, calls), maxInputSize, () => {
    // No call is left, so only a connection that has gone silent can take long to close.
    closing ??= calls.close().then(() => sql?.end({ timeout: 5 }));
    return closing;
  });
}

/** A worker's client. */
export interface WorkerClient extends Client {
  writer: Writer;
  /** The same client, with everything that it enqueues or starts shown to `sponsor` first. */
  sponsoredBy(sponsor: { sponsorJobs: Sponsor; sponsorStart: StartSponsor }): Client;
}

/** A client on a pool that someone else owns. Closing it only waits for its calls. */
export function clientOn(sql: Sql, { maxInputBytes }: { maxInputBytes: number }): WorkerClient {
  const calls = new Pending();
  const database = () => sql;
  const writer = createWriter(database, calls);
  const call = createCall(database, calls);
  const client = assemble(database, call, writer, maxInputBytes, () => calls.emptied());
  return {
    ...client,
    writer,
    sponsoredBy: (sponsor) => ({
      ...client,
      ...(createEnqueuer(writer, maxInputBytes, (jobs) => sponsor.sponsorJobs(jobs)) as Enqueuer<Config>),
      ...createRunControls(call, writer, maxInputBytes, (row) => sponsor.sponsorStart(row)),
    }),
  };
}

type Enqueuer<C extends Config> = Pick<Client<C>, keyof ReturnType<typeof createEnqueuer>>;

function assemble<C extends Config>(
  database: Database,
  call: Call,
  writer: Writer,
  maxInputBytes: number,
  close: () => Promise<void>,
): Client<C> {
  return {
    ...(createEnqueuer(writer, maxInputBytes) as Enqueuer<C>),
    ...createControls(call),
    ...(createRunControls(call, writer, maxInputBytes) as Pick<Client<C>, 'workflows' | 'machines'>),
    wrap: (db) => wrap(database, db),
    withTransaction: (tx, callback) => withTransaction(database, tx, callback),
    close,
  };
}
