import { defineWorkflow } from 'weir-queue';
import { z } from 'zod';
import { callProvider } from './provider.ts';

// An agent that researches a product line. The model decides how much work there is, and the limits decide how
// much of it is done: a run that would pass one is held until someone raises it.

async function ask<Answer>(
  path: string,
  body: object,
  answer: z.ZodType<Answer>,
  signal: AbortSignal,
): Promise<Answer> {
  return answer.parse(JSON.parse(await callProvider(path, body, signal)));
}

const note = z.object({ subject: z.string(), text: z.string() });

/** Looks deeper into one subject. What it costs counts against the run that started it. */
export const specialist = defineWorkflow('specialist', {
  input: z.object({ subject: z.string() }),
  queue: 'research',
  concurrencyGroup: 'llm',
})
  .step('analyse', {
    costUnits: 2,
    run: ({ subject }, { signal }) => ask('/agent/write', { subject, words: 60 }, note, signal),
  })
  .step('summarise', {
    run: ({ subject }, { signal }) => ask('/agent/write', { subject, words: 20 }, note, signal),
  });

export const research = defineWorkflow('research-run', {
  input: z.object({ topic: z.string(), depth: z.enum(['quick', 'thorough', 'exhaustive']).default('quick') }),
  queue: 'research',
  concurrencyGroup: 'llm',
  maxTransitions: 20,
  maxForEachItems: 12,
  maxStateBytes: 32_768,
  maxCostUnits: 40,
  maxStartedWorkflows: 8,
  deadline: '1h',
})
  .step('plan', {
    costUnits: 2,
    run: (state, { signal }) =>
      ask('/agent/plan', state, z.object({ tasks: z.array(z.string()), round: z.int() }), signal),
  })
  .forEach('research', {
    items: ({ tasks }) => tasks,
    into: 'findings',
    append: true,
    concurrencyGroup: 'search',
    costUnits: 5,
    backoff: ['1s'],
    run: (subject, _state, { signal }) => ask('/agent/search', { subject }, note, signal),
  })
  .startWorkflows('specialists', {
    workflow: specialist,
    inputs: ({ tasks }) => tasks.slice(0, 2).map((subject) => ({ subject })),
    into: 'opinions',
    append: true,
  })
  .step('review', {
    costUnits: 2,
    run: ({ depth, round }, { signal }) =>
      ask('/agent/review', { depth, round }, z.object({ needsMore: z.boolean() }), signal),
  })
  .goto('again', { to: 'plan', when: ({ needsMore }) => needsMore })
  .step('write', {
    costUnits: 5,
    async run({ topic }, { signal }) {
      return { report: (await ask('/agent/write', { subject: topic, words: 300 }, note, signal)).text };
    },
  });
