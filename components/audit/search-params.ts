import { parseAsString, parseAsStringLiteral } from 'nuqs';

/** How far back the log can be narrowed to, and the words for each. */
export const periods = {
  '1h': 'Last hour',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
};

/** The Audit log's state in the URL. */
export const auditParams = {
  search: parseAsString,
  actor: parseAsString,
  kind: parseAsString,
  target: parseAsString,
  since: parseAsStringLiteral(Object.keys(periods)),
  cursor: parseAsString,
};

/** What the log is narrowed by. */
export type AuditFilter = Record<Exclude<keyof typeof auditParams, 'cursor'>, string | null>;
