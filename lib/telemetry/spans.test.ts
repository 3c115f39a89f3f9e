import { context, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { expect, onTestFinished, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { defineJob, defineWorkflow } from '../index.ts';

/** Registers an SDK for one test, and gives its finished spans by name. */
function registerSdk() {
  const exporter = new InMemorySpanExporter();
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  trace.setGlobalTracerProvider(
    new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }),
  );
  onTestFinished(() => trace.disable());
  return (name: string) => exporter.getFinishedSpans().filter((span) => span.name === name);
}

const inRequest = <Result>(work: () => Promise<Result>) =>
  trace.getTracer('app').startActiveSpan('request', (span) => work().finally(() => span.end()));

test('with no SDK, a job stores no trace', async () => {
  const { weir, sql } = await setUpOperations();
  await inRequest(() => weir.enqueue('plain', {}));
  expect(await sql`select traceparent from weir.jobs`).toEqual([{ traceparent: null }]);
});

test('a trace runs from the request through each attempt, to what the handler does and enqueues', async () => {
  const spans = registerSdk();
  const { weir, work, counted } = await setUpOperations();
  const child = defineJob('child', { run() {} });
  const parent = defineJob('parent', {
    queue: 'mail',
    backoff: 0,
    async run(_: { secret: string }, ctx) {
      if (ctx.attempt === 1) throw new RangeError('not yet');
      trace.getTracer('app').startSpan('query').end();
      await ctx.weir.enqueue(child, undefined);
    },
  });
  await work({ jobs: [parent, child] });
  // By name, so that it is prepared first.
  const { id } = await inRequest(() => weir.enqueue('parent', { secret: 'hunter2' }));
  await counted({ completed: 2 });

  const idOf = (name: string, index = 0) => spans(name)[index]!.spanContext().spanId;
  const parentsOf = (name: string) => spans(name).map((span) => span.parentSpanContext?.spanId);
  expect(parentsOf('enqueue parent')).toEqual([idOf('request')]);
  expect(parentsOf('process parent')).toEqual([idOf('enqueue parent'), idOf('enqueue parent')]);
  expect(parentsOf('query')).toEqual([idOf('process parent', 1)]);
  expect(parentsOf('enqueue child')).toEqual([idOf('process parent', 1)]);
  expect(parentsOf('process child')).toEqual([idOf('enqueue child')]);
  expect(spans('process parent')).toMatchObject([
    {
      kind: SpanKind.CONSUMER,
      status: { code: SpanStatusCode.ERROR, message: 'not yet' },
      attributes: {
        'messaging.message.id': id,
        'messaging.destination.name': 'mail',
        'error.type': 'RangeError',
      },
    },
    {
      status: { code: SpanStatusCode.UNSET },
      attributes: { 'weir.job.attempt': 2, 'weir.job.outcome': 'completed' },
    },
  ]);
  expect(JSON.stringify(spans('process parent').map((span) => span.attributes))).not.toContain('hunter2');
});

test('calls that share a statement keep their own traces, and SQL can pass one', async () => {
  const spans = registerSdk();
  const { weir, sql, work, counted } = await setUpOperations();
  const job = defineJob('job', { run() {} });
  await Promise.all([1, 2, 3].map(() => inRequest(() => weir.enqueue(job, undefined))));
  const outside = 'ab'.repeat(16);
  for (const traceparent of [`00-${outside}-${'cd'.repeat(8)}-01`, 'nonsense']) {
    await sql`select weir.enqueue('job', '{}', ${JSON.stringify({ traceparent })}::text::jsonb)`;
  }
  await work({ jobs: [job] });
  await counted({ completed: 5 });

  const tracesOf = (name: string) => spans(name).map((span) => span.spanContext().traceId);
  expect(new Set(tracesOf('process job')).size).toBe(5);
  expect(tracesOf('process job')).toEqual(expect.arrayContaining([...tracesOf('request'), outside]));
});

test("a workflow's steps, branches and children are all in the trace that started it", async () => {
  const spans = registerSdk();
  const { weir, work } = await setUpOperations();
  const helper = defineWorkflow('helper', {}).step('help', { run: () => ({}) });
  const flow = defineWorkflow('flow', {})
    .step('plan', { run: () => ({ tasks: [1, 2] }) })
    .forEach('each', { items: (state) => state.tasks, into: 'results', run: (item) => item })
    .startWorkflows('helpers', { workflow: helper, inputs: () => [{}], into: 'helped' })
    .step('sum', { run: () => ({}) });
  await work({ workflows: [flow, helper] });
  await inRequest(() => weir.workflows.start(flow, {}));
  await expect.poll(() => spans('process flow/sum').length).toBe(1);

  const steps = ['flow/plan', 'flow/each', 'helper/help', 'flow/sum'].flatMap((name) =>
    spans(`process ${name}`),
  );
  expect(steps.map((span) => span.spanContext().traceId)).toEqual(
    Array(5).fill(spans('request')[0]!.spanContext().traceId),
  );
});
