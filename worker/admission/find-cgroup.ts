import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where a process's memory or CPU time is accounted. */
export interface Cgroup {
  version: 1 | 2;
  /** Its own cgroup's folder, then each ancestor's, as far up as the mount shows. */
  folders: string[];
}

/** Finds a process's cgroup from its `/proc/self/cgroup` and `/proc/self/mountinfo`, if it is mounted. */
export function findCgroup(
  root: string,
  membership: string,
  mountinfo: string,
  controller: 'memory' | 'cpu' = 'memory',
): Cgroup | null {
  // A controller belongs to one hierarchy. Where v1 has it, the v2 tree beside it has none of its files.
  const pathV1 = new RegExp(`^\\d+:(?:[^:\\n]*,)?${controller}(?:,[^:\\n]*)?:(.*)$`, 'm').exec(
    membership,
  )?.[1];
  const path = pathV1 ?? /^0::(.*)$/m.exec(membership)?.[1];
  if (path === undefined) return null;
  const version = pathV1 === undefined ? 2 : 1;
  const own = steps(path);

  // The last mount comes first, as it hides any earlier one at the same place.
  for (const mount of mountinfo.split('\n').map(parseMount).reverse()) {
    const hasController =
      version === 2
        ? mount.type === 'cgroup2'
        : mount.type === 'cgroup' && mount.options.includes(controller);
    // Without a cgroup namespace, a container sees its path from the host's root but has only its part mounted.
    const shown = steps(mount.root);
    const below = own.slice(shown.length);
    if (!hasController || shown.some((step, index) => step !== own[index]) || below.includes('..')) continue;
    const folders = Array.from({ length: below.length + 1 }, (_, up) =>
      join(root, mount.point, ...below.slice(0, below.length - up)),
    );
    return { version, folders };
  }
  return null;
}

const steps = (path: string) => path.split('/').filter(Boolean);

/** A line is `id parent device root point options [tags...] - type source options`. */
function parseMount(line: string) {
  const [mount = '', filesystem = ''] = line.split(' - ');
  const [, , , root = '', point = ''] = mount.split(' ').map(unescapeOctal);
  const [type, , options = ''] = filesystem.split(' ');
  return { root, point, type, options: options.split(',') };
}

/** In mountinfo, a space, tab, newline or backslash is written as three octal digits. */
const unescapeOctal = (text: string) =>
  text.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));

/** Files are missing in the root cgroup, where a controller is off, and on other systems. */
export function read(folder: string, file: string): string {
  try {
    return readFileSync(join(folder, file), 'utf8');
  } catch {
    return '';
  }
}
