import type { Role } from '../operations/operation.ts';

/** What an operation changed. */
export interface Change {
  /** The sort of thing that changed, such as `queue`, `group` or `job`. */
  kind: string;
  /** Its name or id; null for an action by filter. */
  target: string | null;
  /** The change in a few words, such as `openai budget 20 → 12`. */
  summary: string;
  before: object | null;
  after: object | null;
}

/** A change, with who made it and when. */
export interface AuditEntry extends Change {
  id: string;
  at: Date;
  actor: string;
  role: Role;
  /** The operation's name, such as `groups.update`. */
  action: string;
}

/** The values that the log can be narrowed to. */
export interface AuditFacets {
  actors: string[];
  kinds: string[];
}
