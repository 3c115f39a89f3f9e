import { Code, Empty } from '../ui/states.tsx';

/** What a table of queues says when there are none. */
export function NoQueues() {
  return (
    <Empty title="No queues yet">
      A queue appears when a job is enqueued to it, or when <Code>npx weir work</Code> starts with a config
      that names it.
    </Empty>
  );
}
