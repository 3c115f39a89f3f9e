import type { Page } from '../jobs/types.ts';
import type { LimitOptions } from '../limits/config.ts';
import type { GroupStatus, QueueStatus } from '../overview/types.ts';
import { type Annotation, type Call, fieldsOf, type Paging, paged, type Versioned } from './call.ts';

/** Reads and tunes queues, or groups. */
export interface LimitControls<Status> {
  get(name: string): Promise<Status>;
  /** By name, or one page of those with the most cost in use and the most jobs waiting. */
  list(options?: { search?: string; order?: 'name' | 'busiest' } & Paging): Promise<Page<Status>>;
  pause(name: string, options?: Annotation & Versioned): Promise<Status>;
  resume(name: string, options?: Versioned): Promise<Status>;
  /** Overrides the config's limits; null lifts one. */
  update(name: string, changes: LimitOptions & Annotation & Versioned): Promise<Status>;
  /** Drops the override. */
  reset(name: string, options?: Versioned): Promise<Status>;
}

/** The client's `queues`, or its `groups`. */
export function limitControls(call: Call, scope: 'queues'): LimitControls<QueueStatus>;
export function limitControls(call: Call, scope: 'groups'): LimitControls<GroupStatus>;
export function limitControls(
  call: Call,
  scope: 'queues' | 'groups',
): LimitControls<QueueStatus | GroupStatus> {
  return {
    get: (name) => call(`${scope}.get`, { name }),
    list: async (options) => call(`${scope}.list`, paged(options)),
    pause: async (name, options) => call(`${scope}.pause`, { ...fieldsOf(options), name }),
    resume: async (name, options) => call(`${scope}.resume`, { ...fieldsOf(options), name }),
    update: async (name, changes) => call(`${scope}.update`, { ...fieldsOf(changes), name }),
    reset: async (name, options) => call(`${scope}.reset`, { ...fieldsOf(options), name }),
  };
}
