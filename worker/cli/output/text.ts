/** Control characters, which start terminal escapes, and those that reorder or break a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One line of text that a terminal can only show. The rest is spelled as JSON spells it. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The same for text that may keep its line breaks. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}

/** A time in UTC, to the second. */
export function time(value: Date | null): string | null {
  return value && `${value.toISOString().slice(0, 19)}Z`;
}

/** The start of a text's first line, for a table's cell. */
export function firstLine(text: string | null | undefined): string | undefined {
  return text?.match(/^.{0,80}/u)?.[0];
}

/** A block of text under its label. */
export function indented(label: string, text: string): string {
  return `${label}\n${text.replace(/^/gm, '  ')}`;
}
