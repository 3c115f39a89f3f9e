export type { MachineControls, SendOptions, StartOptions, WorkflowControls } from '../client/run-types.ts';
export { defineMachine } from '../machines/define.ts';
export type { AnyMachine, Machine, MachineOptions } from '../machines/types.ts';
export { defineWorkflow } from '../workflows/define.ts';
export type { AnyWorkflow, Workflow, WorkflowOptions } from '../workflows/types.ts';
export type { MachineRun, RunFilter, RunSummary, Transition, WorkflowRun } from './read/types.ts';
export type { Budget, Hold, RunError, RunId, RunLimits, RunStatus, Started } from './types.ts';
export type { StepContext } from './work.ts';
