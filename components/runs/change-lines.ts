import type { Excerpt, KeyChange } from '@/lib/runs/read/types.ts';
import { countOf, formatNumber } from '../ui/format.ts';

/** One line of a diff. `shape` stands in for a value that is too large to show. */
export interface ChangeLine {
  sign: ' ' | '+' | '-';
  text: string;
  shape?: string;
  /** It is the last line of a key. */
  ends?: boolean;
}

const shapes = {
  array: ['[', 'item', ']'],
  object: ['{', 'key', '}'],
  string: ['‹', 'character', '›'],
} as const;

const sizeOf = (bytes: number) =>
  bytes < 1_024 ? countOf(bytes, 'byte') : `${formatNumber(bytes / 1_024)} KB`;

function shapeOf({ type, length, bytes }: Excerpt): string {
  const [opening, noun, closing] = shapes[type === 'other' ? 'string' : type];
  return `${opening} ${countOf(length, noun)}, ${sizeOf(bytes)} ${closing}`;
}

function linesOf(sign: ChangeLine['sign'], label: string, excerpt: Excerpt): ChangeLine[] {
  if (!('value' in excerpt)) return [{ sign, text: label, shape: shapeOf(excerpt), ends: true }];
  const json = JSON.stringify(excerpt.value, null, sign === '+' && excerpt.bytes > 24 ? 2 : undefined);
  return `${label}${json}`
    .split('\n')
    .map((text, index, all) => ({ sign, text, ends: index === all.length - 1 }));
}

/** What a transition did to one key, as the lines of a diff. */
export function changeLines(entry: KeyChange): ChangeLine[] {
  const label = `${JSON.stringify(entry.key)}: `;
  switch (entry.change) {
    case 'same':
      return linesOf(' ', label, entry.after);
    case 'added':
      return linesOf('+', label, entry.after);
    case 'removed':
      return linesOf('-', label, entry.before);
    case 'replaced':
      return [...linesOf('-', label, entry.before), ...linesOf('+', label, entry.after)];
    case 'appended': {
      const { before, after } = entry;
      const added: ChangeLine[] =
        'value' in after
          ? JSON.stringify(after.value, null, 2)
              .split('\n')
              .slice(1, -1)
              .map((text) => ({ sign: '+', text }))
          : [
              {
                sign: '+',
                text: '  ',
                shape: `${countOf(after.length, 'more item')}, ${sizeOf(after.bytes)}`,
              },
            ];
      const kept = `${countOf(before.length, 'item')}, ${sizeOf(before.bytes)}`;
      return [
        { sign: ' ', text: `${label}[` },
        { sign: ' ', text: '  ', shape: `${kept},` },
        ...added,
        { sign: ' ', text: ']', ends: true },
      ];
    }
  }
}
