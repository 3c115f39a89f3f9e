import { setTimeout as sleep } from 'node:timers/promises';
import { type Span, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { recordError } from '../jobs/record-error.ts';
import type { RecordedError } from '../jobs/types.ts';
import type { Report } from '../workers/protocol.ts';
import { contextOf, registeredProvider } from './traceparent.ts';

// Names follow OpenTelemetry's conventions for messaging. Inputs and results never go into a span.

const tracer = () => trace.getTracer('weir-queue');

/** An exporter that cannot reach its collector must not keep a worker from ending. */
const flushWaitMs = 1500;

/** What a job's span tells of it. */
export interface TracedJob {
  id: number;
  handler: { job: { name: string } };
  queue: string;
  group: string;
  attempt: number;
  readyAt: number;
  startedAt: number;
  traceparent: string | undefined;
}

function markFailed(span: Span, error: RecordedError): void {
  span.recordException(error);
  span.setAttribute('error.type', error.name);
  span.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
}

/** Runs an enqueue, or the start of a run, in a producer span. `send` is called at once, and not a tick later. */
export function traceSend<Sent>(
  subject: string | { name: string },
  send: () => Promise<Sent>,
): Promise<Sent> {
  if (!registeredProvider()) return send();
  // The subject has not been checked yet, and `send` has the words for a wrong one.
  const name = typeof subject === 'string' ? subject : subject?.name;
  const attributes = {
    'messaging.system': 'weir',
    'messaging.operation.type': 'send',
    'messaging.operation.name': 'enqueue',
    'weir.job.name': name,
  };
  return tracer().startActiveSpan(
    `enqueue ${name}`,
    { kind: SpanKind.PRODUCER, attributes },
    async (span) => {
      try {
        const sent = await send();
        if (Array.isArray(sent)) span.setAttribute('messaging.batch.message_count', sent.length);
        return sent;
      } catch (error) {
        markFailed(span, recordError(error));
        throw error;
      } finally {
        span.end();
      }
    },
  );
}

/** Runs one attempt in a consumer span, a child of the span that enqueued the job. */
export function traceAttempt(job: TracedJob, run: () => Promise<Report>): Promise<Report> {
  if (!registeredProvider()) return run();
  const { name } = job.handler.job;
  const attributes = {
    'messaging.system': 'weir',
    'messaging.operation.type': 'process',
    'messaging.operation.name': 'process',
    'messaging.destination.name': job.queue,
    'messaging.message.id': String(job.id),
    'weir.job.name': name,
    'weir.job.group': job.group || undefined,
    'weir.job.attempt': job.attempt,
    'weir.job.wait_ms': Math.max(0, Math.round(job.startedAt - job.readyAt)),
  };
  const options = { kind: SpanKind.CONSUMER, attributes };
  return tracer().startActiveSpan(`process ${name}`, options, contextOf(job.traceparent), async (span) => {
    const report = await run();
    span.setAttribute('weir.job.outcome', report.outcome);
    if (report.outcome !== 'completed' && report.error) markFailed(span, report.error);
    span.end();
    return report;
  });
}

/** Exports the spans that the SDK still holds, before a worker process exits. It never rejects. */
export async function flushSpans(): Promise<void> {
  const provider: { forceFlush?(): Promise<void> } | undefined = registeredProvider();
  if (provider?.forceFlush) await Promise.race([provider.forceFlush().catch(() => {}), sleep(flushWaitMs)]);
}
