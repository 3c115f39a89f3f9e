import type { Page } from '../jobs/types.ts';
import type { ScheduleStatus, Tick } from '../schedules/types.ts';
import { type Annotation, type Call, fieldsOf, type Paging, paged } from './call.ts';

/** Reads, pauses and runs the config's schedules. */
export interface ScheduleControls {
  get(name: string): Promise<ScheduleStatus>;
  list(options?: Paging): Promise<Page<ScheduleStatus>>;
  /** Its ticks, newest first. */
  history(name: string, options?: Paging): Promise<Page<Tick>>;
  /** Ticks that pass meanwhile are not made up for. */
  pause(name: string, options?: Annotation): Promise<ScheduleStatus>;
  resume(name: string): Promise<ScheduleStatus>;
  /** Runs it now, even if it is paused or an earlier run is unfinished. */
  run(name: string): Promise<Tick>;
}

/** The client's `schedules`. */
export function scheduleControls(call: Call): ScheduleControls {
  return {
    get: (name) => call('schedules.get', { name }),
    list: async (options) => call('schedules.list', paged(options)),
    history: async (name, options) => call('schedules.history', { ...paged(options), name }),
    pause: async (name, options) => call('schedules.pause', { ...fieldsOf(options), name }),
    resume: (name) => call('schedules.resume', { name }),
    run: (name) => call('schedules.run', { name }),
  };
}
