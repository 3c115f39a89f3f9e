import { formatPath } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { figure } from '../operations/wording.ts';

/** How large an input or a result may be unless the config says otherwise. */
export const defaultMaxBytes = 1024 * 1024;

/** How large the config may let one be. */
export const largestPayload = 64 * 1024 * 1024;

/** How many objects and arrays may be inside one another. */
export const maxDepth = 100;

export interface JsonLimits {
  what: 'input' | 'result';
  maxBytes: number;
}

interface Walk extends JsonLimits {
  parents: object[];
  path: (string | number)[];
  /** At most the size of what has been seen, so that a huge value is refused without being written out. */
  leastBytes: number;
}

/** Writes a value as JSON, refusing whatever is past a limit or would not survive being stored. */
export function encodeJson(value: unknown, { what, maxBytes }: JsonLimits): string {
  if (value === undefined) return 'null';
  const walk: Walk = { what, maxBytes, parents: [], path: [], leastBytes: 0 };
  checkValue(value, walk);
  const json = JSON.stringify(value) ?? 'null';
  if (json.length * 3 > maxBytes && Buffer.byteLength(json) > maxBytes) {
    throw tooLarge(walk, Buffer.byteLength(json));
  }
  return json;
}

/** Reads JSON that another program wrote, refusing a whole number, such as a 64-bit id, that would be rounded. */
export function decodeJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return value;
  const outsideStrings = text.replace(/\\./g, '').replace(/"[^"]*"/g, '');
  for (const [written] of outsideStrings.matchAll(/(?<![\d.])\d{16,}(?![\d.e])/gi)) {
    if (Number.isSafeInteger(Number(written))) continue;
    const read = Number(written).toLocaleString('en', { useGrouping: false });
    if (read !== written) {
      const problem = `JavaScript would read the number ${written.slice(0, 60)} as ${read.slice(0, 60)}`;
      throw new WeirError('invalid', `${problem}. Pass it as a string.`);
    }
  }
  return value;
}

/** Why Postgres cannot store this text, if it cannot. */
export function textFault(text: string): string | undefined {
  if (text.includes('\0')) return 'a NUL character (\\u0000)';
  if (!text.isWellFormed()) return 'a lone surrogate (half of a character, often left by cutting a string)';
}

function checkValue(given: unknown, walk: Walk): void {
  const value = typeof given === 'object' && given !== null ? asWritten(given, walk) : given;
  walk.leastBytes += typeof value === 'string' ? value.length : 1;
  if (walk.leastBytes > walk.maxBytes) throw tooLarge(walk);

  if (typeof value === 'string') {
    const fault = textFault(value);
    if (fault) throw refusal(walk, `contains ${fault}, which Postgres cannot store. Remove or encode it`);
  } else if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw refusal(walk, `is ${value}, which JSON cannot hold. Use null`);
  } else if (typeof value === 'object') {
    if (value !== null) checkContainer(value, walk);
  } else if (typeof value === 'bigint') {
    throw refusal(walk, 'is a BigInt, which JSON cannot hold. Convert it to a string');
  } else if (typeof value !== 'boolean' && walk.what === 'input') {
    // Results are spared: nothing runs on them, and `Promise.all` over tasks that return nothing is common.
    const kind = value === undefined ? 'undefined' : `a ${typeof value}`;
    throw refusal(walk, `is ${kind}, which JSON cannot hold. Leave it out or use null`);
  }
}

/** What JSON.stringify will write in this object's place. */
function asWritten(value: object, walk: Walk): unknown {
  if (!('toJSON' in value) || typeof value.toJSON !== 'function' || ArrayBuffer.isView(value)) return value;
  if (value instanceof Date && Number.isNaN(value.getTime())) throw refusal(walk, 'is an invalid Date');
  return value.toJSON();
}

function checkContainer(value: object, walk: Walk): void {
  const { parents, path } = walk;
  if (parents.includes(value)) throw refusal(walk, 'refers back to an object that contains it (a cycle)');
  if (parents.length === maxDepth) throw refusal(walk, `is nested past the limit of ${maxDepth} levels`);
  parents.push(value);
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      path.push(index);
      checkValue(value[index], walk);
      path.pop();
    }
  } else {
    checkKind(value, walk);
    for (const key of Object.keys(value)) {
      const field = (value as Record<string, unknown>)[key];
      if (field === undefined) continue;
      path.push(key);
      const fault = textFault(key);
      if (fault) throw refusal(walk, `has a key with ${fault}, which Postgres cannot store`);
      walk.leastBytes += key.length;
      checkValue(field, walk);
      path.pop();
    }
  }
  parents.pop();
}

/** Maps, sets, errors, promises and the like keep their contents where JSON does not look. */
function checkKind(value: object, walk: Walk): void {
  if (Object.getPrototypeOf(value) === Object.prototype) return;
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (kind === 'Object') return;
  const advice = kind === 'Promise' ? 'Await it first' : 'Convert it to a plain object, an array or a string';
  throw refusal(walk, `is of type ${kind}, which JSON would not keep. ${advice}`);
}

function refusal({ what, path }: Walk, problem: string): WeirError {
  const where = formatPath(what, path.slice(0, 12)) + (path.length > 12 ? '…' : '');
  return new WeirError('invalid', `${where} ${problem}.`);
}

/** The option of the config that sets this limit. */
export const sizeOption = (what: JsonLimits['what']): string =>
  what === 'input' ? 'maxInputSize' : 'maxResultSize';

/** The error for a value that is over its limit, by however much. */
export function tooLarge({ what, maxBytes }: JsonLimits, bytes?: number): WeirError {
  const measured = bytes === undefined ? '' : `${figure(bytes)} bytes of JSON, `;
  return new WeirError(
    'invalid',
    `${what} is ${measured}over the limit of ${figure(maxBytes)} bytes. ` +
      `Store the data elsewhere and pass a reference to it, or raise ${sizeOption(what)}.`,
  );
}
