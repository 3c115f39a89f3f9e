import { expect, test } from 'vitest';
import { layOutSteps } from './step-layout.ts';

const step = (name) => ({ name, kind: 'step' });
const goto = (name, to) => ({ name, kind: 'goto', to });

function drawn(steps) {
  const { boxes, jumps } = layOutSteps(steps);
  return [
    boxes.map(({ name }) => name),
    jumps.map(({ step, from, to, lane }) => [step.name, from, to, lane]),
  ];
}

test('a goto is a line from the step before it, and nested loops take lanes from the inside out', () => {
  expect(
    drawn([
      step('a'),
      step('b'),
      step('c'),
      goto('outer', 'a'),
      goto('inner', 'b'),
      step('d'),
      goto('self', 'd'),
    ]),
  ).toEqual([
    ['a', 'b', 'c', 'd'],
    [
      ['self', 3, 3, 0],
      ['inner', 2, 1, 0],
      ['outer', 2, 0, 1],
    ],
  ]);
});

test('a goto that comes first, or that something leads to, gets a box', () => {
  expect(drawn([goto('skip', 'check'), step('a'), goto('check', 'a')])[0]).toEqual(['skip', 'a', 'check']);
});
