import { expect, test } from 'vitest';
import { packageRoot } from '../lib/package.ts';
import { startNode } from './support/command.ts';

test('the agent example is held at its budget, and finishes once that is raised', async () => {
  // The stand-in model draws its failures and delays from Math.random. This value means none, and short ones.
  const steady = '--import=data:text/javascript,Math.random=()=>0.11';
  const example = startNode(packageRoot, [steady, 'examples/agent/main.ts'], {
    DATABASE_URL: process.env.WEIR_TEST_SERVER_URL!,
  });
  expect(await example.exited, example.output()).toBe(0);
  expect(example.output().match(/^(The run is|Its report).*/gm)).toEqual([
    'The run is over_budget, and has spent 32 of 40 cost units.',
    'The run is completed, and has spent 60 of 100 cost units.',
    'Its report rests on 7 findings and 4 opinions.',
  ]);
});
