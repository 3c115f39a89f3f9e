/** What stands in for a secret. */
export const masked = '[masked]';

const secretEnding =
  /(password|passwd|passphrase|secret|token|authorization|cookie|credential|(api|access|private|secret|signing|encryption)key)$|(password|secret|credential|cookie|apikey)s$/;

/** `accessToken`, `DB_PASSWORD` and `x-api-key` are secrets; `maxTokens` and `tokenCount` are not. */
function isSecret(key: unknown): boolean {
  if (typeof key !== 'string') return false;
  const letters = key.toLowerCase().replace(/[^a-z]/g, '');
  return secretEnding.test(letters) || /password|^(pwd|pass|auth|jwt)$/.test(letters);
}

/** A copy of some JSON with the value of each secret-looking key masked, at any depth. */
export function maskSecrets(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(maskItem);
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, isSecret(key) ? masked : maskSecrets(field)]),
  );
}

/** Headers and variables often travel in lists, as `[name, value]` or `{ name, value }`. */
function maskItem(item: unknown): unknown {
  if (Array.isArray(item) && item.length === 2 && isSecret(item[0])) return [item[0], masked];
  const copy = maskSecrets(item);
  if (typeof copy !== 'object' || copy === null || !('value' in copy)) return copy;
  const { name, key } = copy as { name?: unknown; key?: unknown };
  return isSecret(name) || isSecret(key) ? { ...copy, value: masked } : copy;
}

/** Whether `maskSecrets` could hide the value at this path. In a list, that depends on the name beside it. */
export function mayBeSecret(path: string[]): boolean {
  const followsIndex = (place: number) => /^\s*[+-]?\d+$/.test(path[place - 1] ?? '');
  return path.some(
    (key, place) => isSecret(key) || (followsIndex(place) && /^(value|\s*[+-]?0*1)$/.test(key)),
  );
}
