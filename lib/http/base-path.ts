import { WeirError } from '../errors.ts';

/** The path that this dashboard is served under, such as `/ops/queue`; empty at the root. */
export const servedBasePath = (): string => process.env.WEIR_BASE_PATH ?? '';

/** Reads a base path as people type it. It is written into scripts and patterns, so only plain characters pass. */
export function parseBasePath(typed: string): string {
  const segments = typed.trim().split('/').filter(Boolean);
  if (!segments.every((segment) => /^[\w~-][\w.~-]*$/.test(segment))) {
    throw new WeirError(
      'invalid',
      `The base path must be like /ops/queue, made of ASCII letters, digits and - _ . ~; got ${JSON.stringify(typed)}.`,
    );
  }
  return segments.map((segment) => `/${segment}`).join('');
}

/** A request's target with the base path, which some proxies strip and health probes leave out. */
export function withBasePath(target: string, basePath: string): string {
  const hasIt = target.startsWith(basePath) && /^([/?]|$)/.test(target.slice(basePath.length));
  return hasIt ? target : basePath + target;
}
