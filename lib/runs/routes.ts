import type { Route } from '../http/routes.ts';
import { machineOperations, workflowOperations } from './operations.ts';

function sharedRoutes(base: string, runs: typeof workflowOperations | typeof machineOperations): Route[] {
  const get = (path: string, operation: Route['operation'], summary: string): Route => ({
    method: 'GET',
    path: base + path,
    operation,
    summary,
  });
  const post = (path: string, operation: Route['operation'], summary: string): Route => ({
    method: 'POST',
    path: base + path,
    operation,
    summary,
  });
  return [
    get('', runs.list, 'List runs, newest first'),
    { ...post('', runs.start, 'Start a run'), status: 201, carries: 'input' },
    get('/counts', runs.counts, 'Count runs by status'),
    get('/nearest', runs.nearest, 'List the unfinished runs that are nearest a limit'),
    get('/definitions', runs.definitions, 'List the definitions that workers have loaded'),
    get('/:id', runs.get, 'Get a run with its state and budget'),
    get('/:id/progress', runs.progress, 'Get a run without its state, with totals for each step'),
    get('/:id/children', runs.children, 'List the runs that a run has started'),
    get('/:id/transitions', runs.transitions, "List a run's transitions with their cost, oldest first"),
    get('/:id/transitions/:seq/branches', runs.branches, "List a transition's jobs and awaited children"),
    get('/:id/transitions/:seq/state', runs.state, 'Get the whole state after a transition'),
    get('/:id/transitions/:seq/changes', runs.changes, 'Get what a transition changed in the state'),
    post('/:id/pause', runs.pause, 'Pause a run'),
    post('/:id/resume', runs.resume, 'Resume a run, and set any of its limits'),
    post('/:id/retry', runs.retry, 'Retry a failed or cancelled run from where it stopped'),
    post('/:id/cancel', runs.cancel, 'Cancel a run and its descendants'),
  ];
}

/** The routes of workflows and machines. */
export const runRoutes: Route[] = [
  ...sharedRoutes('/workflows', workflowOperations),
  {
    method: 'POST',
    path: '/workflows/:id/signal',
    operation: workflowOperations.signal,
    summary: 'Send a run a signal',
    carries: 'input',
  },
  ...sharedRoutes('/machines', machineOperations),
  {
    method: 'POST',
    path: '/machines/:id/send',
    operation: machineOperations.send,
    summary: 'Send a machine an event',
    carries: 'input',
  },
];
