/** Stands for the value in an HTTP body. */
export const VALUE = '$VALUE';

/** What a call is about: a job's name and options, or the id of the job or run that it is for. */
export interface Subject {
  name: string;
  id: string;
  options: Record<string, unknown>;
}

/** A call that takes an input, a payload or a result, as each interface spells it. */
export interface Carrier {
  needs?: 'workflow' | 'machine' | 'cancelled job' | 'unknown outcome';
  isList?: boolean;
  /** The table and column that get the value. */
  storedIn: [string, string];
  client(subject: Subject, value: unknown): [method: string, ...args: unknown[]];
  http(subject: Subject): [path: string, body: object];
  cli(subject: Subject): string[];
}

/** Every such call. */
export const carriers = {
  enqueue: {
    storedIn: ['jobs', 'input'],
    client: ({ name, options }, value) => ['enqueue', name, value, options],
    http: ({ name, options }) => ['/jobs', { name, input: VALUE, options }],
    cli: ({ name }) => ['jobs', 'enqueue', name, '-'],
  },
  many: {
    isList: true,
    storedIn: ['jobs', 'input'],
    client: ({ name }, value) => ['enqueueMany', name, [1, value]],
    http: ({ name }) => ['/jobs/many', { name, inputs: [1, VALUE] }],
    cli: ({ name }) => ['jobs', 'enqueue', name, '--file', '-'],
  },
  batch: {
    isList: true,
    storedIn: ['jobs', 'input'],
    client: ({ name }, value) => ['enqueueBatch', name, [1, value]],
    http: ({ name }) => ['/batches', { job: name, inputs: [1, VALUE] }],
    cli: ({ name }) => ['batches', 'enqueue', name, '-'],
  },
  edit: {
    needs: 'cancelled job',
    storedIn: ['jobs', 'input'],
    client: ({ id }, value) => ['jobs.edit', id, value],
    http: ({ id }) => [`/jobs/${id}/edit`, { input: VALUE }],
    cli: ({ id }) => ['jobs', 'edit', id, '-'],
  },
  resolve: {
    needs: 'unknown outcome',
    storedIn: ['once_keys', 'result'],
    client: ({ id }, result) => ['jobs.resolve', id, { happened: true, result }],
    http: ({ id }) => [`/jobs/${id}/resolve`, { happened: true, result: VALUE }],
    cli: ({ id }) => ['jobs', 'resolve', id, '--happened', '--result', '-'],
  },
  workflow: {
    storedIn: ['runs', 'state'],
    client: ({ name }, value) => ['workflows.start', name, value],
    http: ({ name }) => ['/workflows', { name, input: VALUE }],
    cli: ({ name }) => ['workflows', 'start', name, '-'],
  },
  signal: {
    needs: 'workflow',
    storedIn: ['run_events', 'payload'],
    client: ({ id, name }, value) => ['workflows.signal', id, name, value],
    http: ({ id, name }) => [`/workflows/${id}/signal`, { name, payload: VALUE }],
    cli: ({ id, name }) => ['workflows', 'signal', id, name, '-'],
  },
  machine: {
    storedIn: ['runs', 'state'],
    client: ({ name }, value) => ['machines.start', name, value],
    http: ({ name }) => ['/machines', { name, data: VALUE }],
    cli: ({ name }) => ['machines', 'start', name, '-'],
  },
  event: {
    needs: 'machine',
    storedIn: ['run_events', 'payload'],
    client: ({ id, name }, value) => ['machines.send', id, name, value],
    http: ({ id, name }) => [`/machines/${id}/send`, { event: name, payload: VALUE }],
    cli: ({ id, name }) => ['machines', 'send', id, name, '-'],
  },
} satisfies Record<string, Carrier>;
