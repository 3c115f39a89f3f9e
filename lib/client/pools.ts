import type { Page } from '../jobs/types.ts';
import type { PoolTuning } from '../pools/settings.ts';
import type { PoolStatus } from '../pools/types.ts';
import { type Annotation, type Call, fieldsOf, type Paging, paged, type Versioned } from './call.ts';

/** Reads, tunes and restarts pools. */
export interface PoolControls {
  get(name: string): Promise<PoolStatus>;
  list(options?: Paging): Promise<Page<PoolStatus>>;
  /** Overrides the config and the hosts' flags. Bounds are for each host. */
  update(name: string, changes: Partial<PoolTuning> & Annotation & Versioned): Promise<PoolStatus>;
  /** Drops the override. */
  reset(name: string): Promise<PoolStatus>;
  /** Asks each host to replace its workers, which finish their jobs first. It does not wait for that. */
  restart(name: string): Promise<PoolStatus>;
}

/** The client's `pools`. */
export function poolControls(call: Call): PoolControls {
  return {
    get: (name) => call('pools.get', { name }),
    list: async (options) => call('pools.list', paged(options)),
    update: async (name, changes) => call('pools.update', { ...fieldsOf(changes), name }),
    reset: (name) => call('pools.reset', { name }),
    restart: (name) => call('pools.restart', { name }),
  };
}
