import { type Cgroup, findCgroup, read } from './find-cgroup.ts';

/** The memory of a container or host. Swap does not count. */
export interface SystemMemory {
  totalBytes: number;
  /** What could be allocated now, including page cache that the kernel would give up. */
  freeBytes: number;
}

/** One cgroup's figures in bytes. Any that cannot be read is NaN. */
interface Account {
  limit: number;
  usage: number;
  cache: number;
}

/**
 * The tightest of the host's memory and the limits of this process's cgroup and its ancestors, or null if there
 * is no trustworthy reading, as on anything but Linux. `root` is the folder that holds `proc` and `sys`.
 */
export function readSystemMemory(root = '/'): SystemMemory | null {
  const meminfo = read(root, 'proc/meminfo');
  // MemFree is no substitute for MemAvailable: on a healthy host, page cache drives it towards zero.
  const readings = [
    { totalBytes: field(meminfo, 'MemTotal:') * 1024, freeBytes: field(meminfo, 'MemAvailable:') * 1024 },
  ].filter(isWhole);

  const cgroup = locate(root);
  const accounts = cgroup?.version === 1 ? accountsV1(cgroup.folders) : accountsV2(cgroup?.folders ?? []);
  for (const { limit, usage, cache } of accounts) {
    // The counters are not read at one instant, and usage may pass a limit.
    readings.push({ totalBytes: limit, freeBytes: Math.max(0, limit - Math.max(0, usage - cache)) });
  }

  if (readings.length === 0 || !readings.every(isWhole)) return null;
  return {
    totalBytes: Math.min(...readings.map((reading) => reading.totalBytes)),
    freeBytes: Math.min(...readings.map((reading) => reading.freeBytes)),
  };
}

// Both versions take the cache from the kernel's file lists. `file` and `cache` would include tmpfs and shared
// memory, which cannot be dropped and are kept on the anonymous lists.

function accountsV2(folders: string[]): Account[] {
  return folders.flatMap((folder) => {
    // Past memory.high nothing is killed, but every process is throttled until usage is back under it.
    const limits = ['memory.max', 'memory.high'].map((file) => figure(folder, file)).filter(isLimit);
    if (limits.length === 0) return [];
    const stat = read(folder, 'memory.stat');
    return {
      limit: Math.min(...limits),
      usage: figure(folder, 'memory.current'),
      cache: field(stat, 'active_file') + field(stat, 'inactive_file'),
    };
  });
}

function accountsV1(folders: string[]): Account[] {
  const accounts: Account[] = [];
  for (const [depth, folder] of folders.entries()) {
    if (depth > 0 && figure(folder, 'memory.use_hierarchy') === 0) break;
    const stat = read(folder, 'memory.stat');
    // The hierarchical limit includes those of ancestors that a container cannot see.
    const limits = [field(stat, 'hierarchical_memory_limit'), figure(folder, 'memory.limit_in_bytes')].filter(
      isLimit,
    );
    if (limits.length === 0) break;
    accounts.push({
      limit: Math.min(...limits),
      usage: figure(folder, 'memory.usage_in_bytes'),
      cache: field(stat, 'total_active_file') + field(stat, 'total_inactive_file'),
    });
  }
  return accounts;
}

let located: { root: string; membership: string; cgroup: Cgroup | null } | undefined;

/** A container host can have thousands of mounts, so they are read again only if the process changes cgroup. */
function locate(root: string): Cgroup | null {
  const membership = read(root, 'proc/self/cgroup');
  if (located?.root !== root || located.membership !== membership || !located.cgroup) {
    located = { root, membership, cgroup: findCgroup(root, membership, read(root, 'proc/self/mountinfo')) };
  }
  return located.cgroup;
}

/** For no limit, v2 writes `max` and v1 a number near 2^63 that depends on the page size. */
const isLimit = (bytes: number) => Number.isSafeInteger(bytes);
const isWhole = ({ totalBytes, freeBytes }: SystemMemory) => totalBytes > 0 && freeBytes >= 0;
const figure = (folder: string, file: string) => Number.parseInt(read(folder, file), 10);
const field = (text: string, key: string) => Number(new RegExp(`^${key} +(\\d+)`, 'm').exec(text)?.[1]);
