import { expect, test } from 'vitest';
import { createProject } from '../../e2e/support/command.ts';
import { countCores } from './cores.ts';

const v2 = (own: string, parent = 'max 100000\n') => ({
  'proc/self/cgroup': '0::/pod/app\n',
  'proc/self/mountinfo': '30 23 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n',
  'sys/fs/cgroup/pod/cpu.max': parent,
  'sys/fs/cgroup/pod/app/cpu.max': own,
});

const v1 = (quota: string) => ({
  'proc/self/cgroup': '5:cpuset:/other\n4:cpu,cpuacct:/docker/1\n0::/\n',
  'proc/self/mountinfo':
    '31 23 0:27 /docker/1 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n',
  'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': quota,
  'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': '100000\n',
});

test.each([
  ['no cgroups', {}, 64],
  ['v2 without a limit', v2('max 100000\n'), 64],
  ['v2 with two cores', v2('100000 50000\n'), 2],
  ['v2 with a quarter of a core', v2('25000 100000\n'), 1],
  ['v2 with a tighter parent', v2('800000 100000\n', '250000 100000\n'), 3],
  ['v2 with more than the host has', v2('10000000 100000\n'), 64],
  ['v1 without a limit', v1('-1\n'), 64],
  ['v1 with four cores', v1('400000\n'), 4],
])('on a host with 64 cores: %s', (_, files, cores) => {
  expect(countCores(createProject(files), 64)).toBe(cores);
});
