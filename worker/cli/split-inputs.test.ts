import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitInputs } from './split-inputs.ts';

const values = (text: string, name = 'in.json') => splitInputs(name, text).map(({ value }) => value);

test('an array, its lines and its items one after another all give the same inputs', async () => {
  const inputs = fc.array(fc.record({ value: fc.jsonValue({ stringUnit: 'binary' }) }));
  const property = fc.property(inputs, fc.constantFrom('\n', '\r\n', '\r', ' \n\n'), (given, newline) => {
    const texts = [
      JSON.stringify(given),
      JSON.stringify(given, null, 2),
      given.map((input) => JSON.stringify(input)).join('\n'),
      given.map((input) => JSON.stringify(input, null, '\t')).join('\n'),
    ];
    for (const text of texts)
      expect(values(`${text}\n`.replaceAll('\n', newline))).toEqual(JSON.parse(texts[0]));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a lone array is a list of inputs, unless the file is named as lines', () => {
  expect(values('[1, "a]", null]')).toEqual([1, 'a]', null]);
  expect(values('[1,2]', 'in.jsonl')).toEqual([[1, 2]]);
  expect(values('[1,2]\n[3]')).toEqual([[1, 2], [3]]);
});

test.each([
  ['{"a":1}\n\n{"a":2\n{"a":3}', 3, 'not JSON'],
  ['{"a":1\n{"a":2}', 1, 'not JSON'],
  ['{"a":1}\n{“a”:2}', 2, 'straight quotes'],
  ['{"a":1}\n{"id":9007199254740993}', 2, 'as a string'],
  ['[\n{"a":1},\n{\n"a":2\n"b":3\n}]', 5, 'not JSON'],
  ['[\n{"a":1},\n{\n"a":\noops\n}]', 3, 'not JSON'],
  ['[\n{"a":1}\n{"a":2}]', 3, 'comma is missing'],
  ['[\n{"a":1},\n{"a":2}', 3, 'cut short'],
  ['{"a":"//"}\n{"a":NaN}', 2, 'no NaN'],
  ['// Monday\n{"a":1}', 1, 'no comments'],
  ['{"a":1}\n{"a":2,}', 2, 'Remove the comma'],
  ['[\n1]\n[\n2]', 3, 'more follows'],
  ['name,email\nada,ada@example.com', 1, 'not JSON'],
])('%j is refused at line %i', (text, line, words) => {
  expect(() => values(text)).toThrow(new RegExp(`line ${line} of in.json: .*${words}`));
});
