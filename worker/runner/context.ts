import { createHash } from 'node:crypto';
import type { JobContext } from '../../lib/jobs/define.ts';
import { createOnce } from '../../lib/once/once.ts';
import { type HeldJob, signalOf } from './held-job.ts';
import type { AttemptEnvironment } from './run-job.ts';

type Lazy = 'signal' | 'idempotencyKey' | 'once' | 'log' | 'progress';

const makers: { [Member in Lazy]: (held: HeldJob, environment: AttemptEnvironment) => JobContext[Member] } = {
  signal: signalOf,
  // Shaped as a UUID, because some providers take nothing else.
  idempotencyKey: ({ id, identity, handler }, { effects }) =>
    createHash('sha256')
      .update(`${effects.installationId}:${identity ?? id}:${handler.job.name}`)
      .digest('hex')
      .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5'),
  once(held, { effects: { writer, workerId }, maxResultBytes }) {
    const { once, end } = createOnce({
      name: held.handler.job.name,
      jobId: held.id,
      signal: signalOf(held),
      writer,
      workerId,
      maxResultBytes,
    });
    held.endOnce = end;
    return once;
  },
  log: ({ id, attempt }, { effects }) => effects.output.logOf(id, attempt),
  progress: (held, { effects }) => effects.output.setProgress.bind(effects.output, held.id),
};

/** Makes each member when it is first read. Getters would cost ten times as much, and a class would not spread. */
class OnDemand implements ProxyHandler<Record<PropertyKey, unknown>> {
  constructor(
    private readonly held: HeldJob,
    private readonly environment: AttemptEnvironment,
  ) {}

  get(members: Record<PropertyKey, unknown>, name: PropertyKey): unknown {
    const member = members[name];
    if (member !== undefined || !Object.hasOwn(makers, name)) return member;
    members[name] = makers[name as Lazy](this.held, this.environment);
    return members[name];
  }
}

/** What a handler is given besides its input. */
export function contextOf(held: HeldJob, environment: AttemptEnvironment): JobContext {
  const members: Record<keyof JobContext, unknown> = {
    jobId: String(held.id),
    attempt: held.attempt,
    weir: environment.weir,
    signal: undefined,
    idempotencyKey: undefined,
    once: undefined,
    log: undefined,
    progress: undefined,
  };
  return new Proxy(members, new OnDemand(held, environment)) as JobContext;
}
