import type { DatabaseStatus, ServerStatus } from '../../lib/database/types.ts';
import { figure } from '../../lib/operations/wording.ts';
import { attentionSentence } from '../cli/output/overview.ts';
import { type Check, check } from './check.ts';

const oldestPostgres = 15;
const crowdedShare = 0.9;

/** The checks that need none of Weir's tables. */
export function checkServer({ version, database, standby, switchedOff, connections }: ServerStatus): Check[] {
  const [server, durability, vacuum, room] = [
    check('postgres'),
    check('durability'),
    check('autovacuum'),
    check('connections'),
  ];
  const unsafe = switchedOff.filter((name) => name !== 'autovacuum').join(' and ');
  const used = `${figure(connections.used)} of ${figure(connections.max)} connections are in use`;
  return [
    Number.parseInt(version, 10) < oldestPostgres
      ? server.fail(`This is Postgres ${version}. Upgrade to ${oldestPostgres} or later.`)
      : standby
        ? server.fail('This server is a read-only standby. Point DATABASE_URL at the primary.')
        : server.ok(`Postgres ${version}, database ${database}.`),
    unsafe
      ? durability.warn(`With ${unsafe} off, a crash of Postgres can lose accepted jobs. Turn that on.`)
      : durability.ok('Commits are written to disk.'),
    switchedOff.includes('autovacuum')
      ? vacuum.fail('Autovacuum is off, so dead rows will pile up and slow the queue. Turn it on.')
      : vacuum.ok('Autovacuum is on.'),
    connections.used >= connections.max * crowdedShare
      ? room.warn(`${used}, so pools may fail to grow. Raise max_connections, or add a pooler.`)
      : room.ok(`${used}.`),
  ];
}

/** What the Database screen would warn of. */
export function checkDatabase({ listen, transactions }: DatabaseStatus): Check[] {
  const [listening, holders] = [check('listen'), check('transactions')];
  const old = transactions.filter((holder) => holder.old);
  return [
    listen.working
      ? listening.ok('LISTEN works.')
      : listening.warn(
          'LISTEN does not work over this connection, so jobs start at the next poll. For instant starts, bypass the pooler or use its session mode.',
        ),
    ...(old.length > 0
      ? old.map((holder) => holders.warn(attentionSentence({ kind: 'old_transaction', holder })))
      : [holders.ok('No transaction is old.')]),
  ];
}
