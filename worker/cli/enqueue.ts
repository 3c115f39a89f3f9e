import { type Command, Option } from 'commander';
import { integer, readJsonArgument, repeated } from './arguments.ts';
import { operate, remark, verb } from './operate.ts';

/** Adds `weir jobs enqueue`. */
export function addEnqueue(parent: Command): void {
  const key = (flags: string, description: string) => new Option(flags, description).conflicts('file');
  verb(parent, 'enqueue <name> [input]', 'enqueue a job and print its id; input is JSON, or - for stdin')
    .option('--file <path>', 'a job for each input in a JSON array or JSON Lines, all or none; - for stdin')
    .option('--config <file>', "with --file, where the job's schema is (default: weir.config.ts, if any)")
    .option('--no-config', 'with --file, leave checking the inputs to the workers')
    .option('--queue <queue>', "in place of the job's own")
    .option('--priority <n>', 'higher starts first', integer)
    .option('--delay <duration>', 'wait this long first, such as 10m')
    .option('--run-at <time>', 'wait until then, such as 2030-01-31T09:00:00Z')
    .option('--tag <tag>', 'a label to find it by; may be repeated', repeated)
    .option('--group <group>', 'the group whose budget it shares')
    .option('--concurrency-limit <n>', 'how many of its group or name may run at once', integer)
    .option('--cost-units <n>', 'what it weighs against budgets', integer)
    .option('--max-attempts <n>', 'runs before it fails for good', integer)
    .addOption(key('--idempotency-key <key>', 'one job with this key, for as long as it is kept'))
    .addOption(key('--unique-key <key>', 'one job with this key that has not yet started'))
    .option(
      '--idempotency-key-from <field>',
      "with --file, the field that holds each input's key, such as order.id",
    )
    .option('--unique-key-from <field>', 'the same for a unique key')
    .action(async (name, argument, given, command: Command) => {
      const { json, file, config, tag, group, idempotencyKeyFrom, uniqueKeyFrom, ...rest } = given;
      const options = { ...rest, tags: tag, concurrencyGroup: group };
      if (file !== undefined) {
        if (argument !== undefined) command.error('error: give either an input or --file');
        const { enqueueFile } = await import('./enqueue-file.ts');
        return enqueueFile(name, file, config, { options, idempotencyKeyFrom, uniqueKeyFrom, json });
      }
      if ((idempotencyKeyFrom ?? uniqueKeyFrom ?? config) !== undefined) {
        command.error('error: --config, --no-config and the --*-key-from options go with --file');
      }
      if (/^[^"]+\.(jsonl?|ndjson)$/i.test(argument ?? '')) {
        command.error('error: the input is JSON itself. To read inputs from a file, put --file before it');
      }
      const input = await readJsonArgument('input', argument);
      const { submitJob } = await import('../../lib/jobs/submit.ts');
      await operate(submitJob, { name, input, options, json }, ({ id, created }) => {
        if (!created) remark('A job with that key was already there.');
        return id;
      });
    });
}
