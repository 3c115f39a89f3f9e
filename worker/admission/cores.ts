import { availableParallelism } from 'node:os';
import { findCgroup, read } from './find-cgroup.ts';

/**
 * How many cores this process can keep busy. Node ignores a container's CPU limit if it is below a whole core.
 * `root` is the folder that holds `proc` and `sys`.
 */
export function countCores(root = '/', visible = availableParallelism()): number {
  const cgroup = findCgroup(root, read(root, 'proc/self/cgroup'), read(root, 'proc/self/mountinfo'), 'cpu');
  const quotas = (cgroup?.folders ?? []).map((folder) => {
    const [quota, period] =
      cgroup?.version === 2
        ? read(folder, 'cpu.max').split(' ')
        : [read(folder, 'cpu.cfs_quota_us'), read(folder, 'cpu.cfs_period_us')];
    return Math.ceil(Number(quota) / Number(period));
  });
  // For no limit, v2 writes `max` and v1 writes -1.
  return Math.min(visible, ...quotas.filter((cores) => cores > 0));
}
