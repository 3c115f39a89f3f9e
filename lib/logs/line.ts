import { format, inspect } from 'node:util';
import { cleanText, recordError } from '../jobs/record-error.ts';

const mostCharacters = 2000;
const mostDepth = 8;

/** Fills an object's `%s` or `%o`, so that later ones keep their places. In the message it could not be masked. */
const standIn = { toString: () => '{…}', toJSON: () => '{…}', [inspect.custom]: () => '{…}' };

/** What is left of the room for a line's data. */
interface Room {
  characters: number;
}

/** Makes a bounded message and bounded JSON data of whatever was passed to `ctx.log`. It never throws. */
export function describeLine(parts: unknown[]): { message: string; data?: unknown } {
  try {
    const objects = parts.filter(isObject);
    const gaps = typeof parts[0] === 'string' ? countPlaceholders(parts[0]) : 0;
    const words = parts.flatMap((part, index) =>
      !isObject(part) ? [part] : index <= gaps && gaps > 0 ? [standIn] : [],
    );
    const data = objects.length > 1 ? objects : objects[0];
    const message = words.length === 0 && data instanceof Error ? data.message : format(...words);
    return {
      message: cleanText(message, mostCharacters),
      data: data && boundedCopy(data, { characters: mostCharacters }, []),
    };
  } catch {
    return { message: 'What was logged could not be read.' };
  }
}

function countPlaceholders(text: string): number {
  return (
    text
      .slice(0, mostCharacters)
      .replaceAll('%%', '')
      .match(/%[sdifjoOc]/g)?.length ?? 0
  );
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

// Cutting the JSON text would be simpler, but secrets are masked by their keys, so the shape must stay.
function boundedCopy(given: unknown, room: Room, parents: object[]): unknown {
  const value = isObject(given) ? asData(given) : given;
  room.characters -= 4;
  if (value == null || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (typeof value === 'function') return undefined;
  if (!isObject(value)) return takeText(String(value), room);
  if (parents.includes(given as object)) return '[cycle]';
  if (parents.length === mostDepth) return '…';

  const inside = [...parents, given as object];
  const entries: [string, unknown][] = [];
  const isList = Array.isArray(value);
  for (const key of isList ? value.keys() : Object.keys(value)) {
    if (room.characters <= 0) {
      entries.push(['…', '…']);
      break;
    }
    const name = isList ? '' : cleanText(String(key), 200);
    room.characters -= name.length;
    entries.push([name, boundedCopy(Reflect.get(value, key), room, inside)]);
  }
  return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function asData(value: object): unknown {
  if (value instanceof Error) return recordError(value);
  if (ArrayBuffer.isView(value)) return `[${value.byteLength} bytes]`;
  if (value instanceof Set) return [...value];
  if (value instanceof Map || value instanceof Headers) return Object.fromEntries(value);
  return 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value;
}

function takeText(text: string, room: Room): string {
  const taken = cleanText(text, Math.max(room.characters, 20));
  room.characters -= taken.length;
  return taken;
}
