export type { AlertOptions, ChannelOptions } from './alerts/config.ts';
export type { AlertKind } from './alerts/kinds.ts';
export type {
  Alert,
  AlertSettings,
  Delivery,
  Finding,
  Message as AlertMessage,
  Silence,
  Threshold,
} from './alerts/types.ts';
export type { AuditEntry } from './audit/types.ts';
export type { Batch, BatchStatus, BatchSummary } from './batches/types.ts';
export type { BulkAction, BulkPreview } from './bulk/types.ts';
export type { AuditFilter } from './client/audit.ts';
export { type Client, type ClientOptions, createClient, type EnqueueOptions } from './client/index.ts';
export type { JobFilter } from './client/jobs.ts';
export type { Transaction } from './client/transaction.ts';
export type { BatchOptions } from './client/types.ts';
export { type Config, type ConfigOptions, defineConfig, type PoolConfig } from './config/define.ts';
export { type ErrorCode, WeirError } from './errors.ts';
export type { Cause, CauseDetail, CauseSummary } from './failures/types.ts';
export {
  type AnyJob,
  defineJob,
  type JobContext,
  type JobDefinition,
  type JobOptions,
} from './jobs/define.ts';
export type { Enqueued } from './jobs/enqueue.ts';
export type { Key } from './jobs/keys.ts';
export { PermanentError, Snooze } from './jobs/signals.ts';
export type {
  Attempt,
  AttemptOutcome,
  Explanation,
  Job,
  JobPage,
  JobState,
  JobSummary,
  Page,
  RecordedError,
  WaitReason,
} from './jobs/types.ts';
export type { LimitOptions } from './limits/config.ts';
export type { Limits, RateLimit } from './limits/types.ts';
export type { JobLog, LogLine } from './logs/types.ts';
export type { OnceOptions, UnknownOutcome } from './once/types.ts';
export type { GroupStatus, QueueStatus } from './overview/types.ts';
export type { Strategy } from './pools/shares.ts';
export type { Deferral, PoolDecision, PoolHost, PoolStatus, PoolWorker } from './pools/types.ts';
export * from './runs/public.ts';
export type { ScheduleOptions, TickContext } from './schedules/config.ts';
export type { ScheduleStatus, Tick } from './schedules/types.ts';
export type { Duration, Size } from './units.ts';
