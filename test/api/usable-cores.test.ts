import { expect, it } from 'vitest';
import { cpuQuota } from '../../src/platform/usable-cores.js';

const V2 = '30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate';
const v1 = (root, controllers = 'cpu,cpuacct') =>
  `37 36 0:33 ${root} /sys/fs/cgroup/${controllers} ro,relatime master:11 - cgroup cgroup rw,${controllers}`;
const limit = (folder, quota) => ({
  [`/sys/fs/cgroup/${folder}/cpu.cfs_quota_us`]: `${quota}\n`,
  [`/sys/fs/cgroup/${folder}/cpu.cfs_period_us`]: '100000\n',
});
const max = (folder, text) => ({ [`/sys/fs/cgroup${folder}/cpu.max`]: `${text}\n` });

it.each([
  ['a container of version 2', 1.5, ['0::/'], [V2], max('', '150000 100000')],
  ['no limit in version 2', Infinity, ['0::/'], [V2], max('', 'max 100000')],
  ['a service', 2, ['0::/system.slice/a.service'], [V2], max('/system.slice/a.service', '100000 50000')],
  [
    'a parent that is tighter than its child',
    1,
    ['0::/pods/pod/app'],
    [V2],
    { ...max('/pods', 'max 100000'), ...max('/pods/pod', '100000 100000'), ...max('/pods/pod/app', '400000 100000') },
  ],
  ["another group's limit", Infinity, ['0::/mine'], [V2], max('/other', '100000 100000')],
  ['a group with a colon in its name', 3, ['0::/a.slice:cri:1'], [V2], max('/a.slice:cri:1', '300000 100000')],
  ['a container of version 1', 2, ['4:cpu,cpuacct:/docker/1f'], [v1('/docker/1f')], limit('cpu,cpuacct', 200000)],
  ['no limit in version 1', Infinity, ['4:cpu,cpuacct:/'], [v1('/')], limit('cpu,cpuacct', -1)],
  [
    'a group inside a container of version 1',
    0.5,
    ['4:cpu,cpuacct:/docker/1f/job'],
    [v1('/docker/1f')],
    { ...limit('cpu,cpuacct', 200000), ...limit('cpu,cpuacct/job', 50000) },
  ],
  [
    'both versions, and controllers with like names',
    3,
    ['3:cpuset:/other', '2:cpuacct:/other', '1:cpu:/jobs/one', '0::/'],
    [v1('/', 'cpuset'), v1('/', 'cpu'), V2.replace('cgroup ', 'cgroup/unified ')],
    { ...limit('cpu/jobs', 300000), ...limit('cpu/jobs/one', -1), ...limit('cpu/other', 100000) },
  ],
  ['a group outside the mount', 2, ['4:cpu:/elsewhere'], [v1('/docker/1f', 'cpu')], limit('cpu', 200000)],
  ['a mount with a space', 1, ['0::/'], [V2.replace('cgroup ', 'cgroup/a\\040b ')], max('/a b', '100000 100000')],
  ['a system with no groups', Infinity, [], [], {}],
])('reads the CPU quota of %s as %d', (_, cores, groups, mounts, limits) => {
  const files = {
    '/proc/self/cgroup': `${groups.join('\n')}\n`,
    '/proc/self/mountinfo': `22 1 8:1 / / rw - ext4 /dev/sda1 rw\n${mounts.join('\n')}\n`,
    ...limits,
  };
  expect(cpuQuota((path) => files[path] ?? '')).toBe(cores);
});
