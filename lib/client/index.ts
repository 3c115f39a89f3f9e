import { z } from 'zod';
import { type Config, payloadSize } from '../config/define.ts';
import { optionsObject, validate, wholeNumber } from '../config/validate.ts';
import { connect, type Sql } from '../db/connect.ts';
import { resolveDatabaseUrl } from '../db/url.ts';
import { WeirError } from '../errors.ts';
import { createCall } from './call.ts';
import { createControls } from './controls.ts';
import { createEnqueuer } from './enqueuer.ts';
import { Pending } from './pending.ts';
import { type Database, withTransaction, wrap } from './scope.ts';
import type { Client, ClientOptions } from './types.ts';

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
    sql ??= connect(resolveDatabaseUrl(databaseUrl), { maxConnections });
    return sql;
  }

  return assemble(database, maxInputSize, calls, () => {
    closing ??= calls.close().then(() => sql?.end());
    return closing;
  });
}

/** A client on a pool that someone else owns. Closing it only waits for its calls. */
export function clientOn(sql: Sql, { maxInputBytes }: { maxInputBytes: number }): Client {
  const calls = new Pending();
  return assemble(
    () => sql,
    maxInputBytes,
    calls,
    () => calls.emptied(),
  );
}

function assemble<C extends Config>(
  database: Database,
  maxInputBytes: number,
  calls: Pending,
  close: () => Promise<void>,
): Client<C> {
  return {
    ...(createEnqueuer(database, maxInputBytes, calls) as Pick<Client<C>, 'enqueue' | 'enqueueMany'>),
    ...createControls(createCall(database, calls)),
    wrap: (db) => wrap(database, db),
    withTransaction: (tx, callback) => withTransaction(database, tx, callback),
    close,
  };
}
