import { availableParallelism, cpus, loadavg } from 'node:os';

/** What the figures were measured on. Call it first, so that the load is that of other work. */
export function describeMachine(postgresVersion: string): string {
  const cores = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
  const load = `load ${loadavg()[0]?.toFixed(1)} at the start`;
  return `${cores} (${load}), Node ${process.versions.node}, Postgres ${postgresVersion} with durable commits.`;
}
