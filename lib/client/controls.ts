import type { Config } from '../config/define.ts';
import type { GroupStatus, QueueStatus } from '../overview/types.ts';
import { type AlertControls, alertControls } from './alerts.ts';
import { type AuditControls, auditControls } from './audit.ts';
import { type BatchControls, batchControls } from './batches.ts';
import { type BulkControls, bulkControls } from './bulk.ts';
import type { Call } from './call.ts';
import { type FailureControls, failureControls } from './failures-by-cause.ts';
import { type JobControls, jobControls } from './jobs.ts';
import { type LimitControls, limitControls } from './limits.ts';
import { type PoolControls, poolControls } from './pools.ts';
import type { RunControls } from './run-types.ts';
import { type ScheduleControls, scheduleControls } from './schedules.ts';

/** The operations that the client shares with the command line and the HTTP API. */
export interface Controls<C extends Config = Config>
  extends RunControls<C['workflows'][number], C['machines'][number]> {
  jobs: JobControls;
  queues: LimitControls<QueueStatus>;
  groups: LimitControls<GroupStatus>;
  pools: PoolControls;
  schedules: ScheduleControls;
  audit: AuditControls;
  batches: BatchControls;
  failures: FailureControls;
  bulk: BulkControls;
  alerts: AlertControls;
}

/** Gathers each feature's controls. */
export function createControls(call: Call): Omit<Controls, keyof RunControls> {
  return {
    jobs: jobControls(call),
    queues: limitControls(call, 'queues'),
    groups: limitControls(call, 'groups'),
    pools: poolControls(call),
    schedules: scheduleControls(call),
    audit: auditControls(call),
    batches: batchControls(call),
    failures: failureControls(call),
    bulk: bulkControls(call),
    alerts: alertControls(call),
  };
}
