import { WeirError } from '../../lib/errors.ts';
import { refuseFarPastLimits } from '../../lib/jobs/input-text.ts';
import { decodeJson, defaultMaxBytes, type JsonLimits } from '../../lib/jobs/json.ts';

/** One job's input, and the line of its file on which it starts. */
export interface NumberedInput {
  line: number;
  value: unknown;
}

/** The error for a file that is refused because of one line. */
export function refuseLine(source: string, line: number, problem: string): WeirError {
  return new WeirError('invalid', `Nothing was enqueued, because of line ${line} of ${source}: ${problem}`);
}

const lineBreaks = (text: string) => text.match(/\n/g)?.length ?? 0;

/** What other tools allow and JSON does not, as it shows outside strings. */
const commonMistakes: [RegExp, string][] = [
  [/[“”]/, 'Use straight quotes, not curly ones.'],
  [/^```/, 'Remove the Markdown fence.'],
  [/\/[/*]|#/, 'JSON has no comments.'],
  [/\b(NaN|Infinity)\b/, 'JSON has no NaN or Infinity. Write null.'],
  [/,\s*[}\]]/, 'Remove the comma before the closing bracket.'],
  [/'/, 'Text goes in double quotes.'],
];

function decode(source: string, line: number, json: string, limits: JsonLimits): NumberedInput {
  try {
    refuseFarPastLimits(json, limits);
    return { line, value: decodeJson(json) };
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof WeirError) throw refuseLine(source, line, message);
    const [, reason = message, position = 0] = /^(.*?)(?: in JSON)? at position (\d+)/s.exec(message) ?? [];
    const outsideStrings = json.replace(/\\./g, '').replace(/"[^"]*"/g, '""');
    const [, advice = ''] = commonMistakes.find(([sign]) => sign.test(outsideStrings)) ?? [];
    const at = line + lineBreaks(json.slice(0, Number(position)));
    throw refuseLine(source, at, `it is not JSON (${reason.replace(/\s+/g, ' ')}). ${advice}`.trimEnd());
  }
}

/** Where the value that starts at `start` ends, judging by its brackets and quotes alone. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at += 1) {
    const char = text[at] as string;
    if (quoted) {
      if (char === '\\') at += 1;
      else if (char === '\n') return at + 1;
      else if (char === '"') quoted = false;
    } else if (char === '"') quoted = true;
    else if (char === '{' || char === '[') depth += 1;
    else if (depth === 0 && at > start && /[\s,\]]/.test(char)) return at;
    else if ((char === '}' || char === ']') && --depth <= 0) return at + 1;
  }
  return text.length;
}

/** Reads the items of one array, or values that follow each other as `jq` prints them. */
function splitDocument(source: string, text: string, limits: JsonLimits): NumberedInput[] {
  const inputs: NumberedInput[] = [];
  let at = 0;
  let line = 1;
  const peek = () => {
    for (; /\s/.test(text[at] ?? ''); at += 1) if (text[at] === '\n') line += 1;
    return text[at];
  };
  const readValue = () => {
    const json = text.slice(at, endOfValue(text, at));
    inputs.push(decode(source, line, json, limits));
    at += json.length;
    line += lineBreaks(json);
  };
  const refuse = (problem: string) => refuseLine(source, line, problem);

  if (peek() !== '[') {
    while (peek() !== undefined) readValue();
    return inputs;
  }
  for (at += 1; peek() !== ']';) {
    if (peek() === undefined) throw refuse('the file ends before its array is closed. Is it cut short?');
    readValue();
    if (peek() === ',') at += 1;
    else if (peek() !== ']' && peek() !== undefined) throw refuse('a comma is missing before this input.');
  }
  at += 1;
  if (peek() !== undefined) throw refuse('more follows the end of the array. Put all the inputs in one.');
  return inputs;
}

function parses(json: string, limits: JsonLimits): boolean {
  try {
    refuseFarPastLimits(json, limits, json[0] === '[' ? 1 : 0);
    JSON.parse(json);
    return true;
  } catch {
    return false;
  }
}

/**
 * The inputs in a JSON array or in JSON Lines. A lone array is a list of inputs, unless the file's name says that it
 * holds lines.
 */
export function splitInputs(
  source: string,
  given: string,
  limits: JsonLimits = { what: 'input', maxBytes: defaultMaxBytes },
): NumberedInput[] {
  const text = given.replace(/\r\n?/g, '\n');
  const lines = text
    .split('\n')
    .flatMap((json, index) => (json.trim() ? [[index + 1, json.trim()] as const] : []));
  const [[, first = ''] = [], [, second = ''] = []] = lines;
  const named = /\.(jsonl|ndjson)$/i.test(source);
  // A broken first line is still a line, if the second is whole and no item of an array.
  const byLine = parses(first, limits)
    ? second !== '' || named
    : first[0] === '{' && second[0] === '{' && parses(second, limits);
  return byLine
    ? lines.map(([line, json]) => decode(source, line, json, limits))
    : splitDocument(source, text, limits);
}
