import { expect, test } from 'vitest';
import { packageRoot } from '../../lib/package.ts';
import { createProject, startNode } from '../support/command.ts';
import { createUserProject, expectJobsUnderBudget, npmInstall, pack, run } from './user.ts';

test('installed from its tarball, Weir runs a TypeScript config under a budget and shows the jobs', async () => {
  const project = createUserProject('module');
  // Other tests are using dist/, which packing would otherwise build afresh.
  const tarball = await pack(packageRoot, project, '--ignore-scripts');

  const files = (await run(project, `tar -tzf ${tarball}`))
    .trim()
    .replaceAll(/^package\//gm, '')
    .split('\n');
  const shipped =
    /^(dist\/(lib|worker|examples|dashboard)\/|drizzle\/.*\.sql$|(README|CHANGELOG)\.md$|LICENSE$|package\.json$)/;
  const unwanted = /(^|\/)(\.env[^/]*|\.weir|bench|e2e)(\/|$)|\.(test|spec)\.|\.node$/;
  expect(files.filter((file) => !shipped.test(file) || unwanted.test(file))).toEqual([]);
  expect(files).toEqual(
    expect.arrayContaining(['LICENSE', 'CHANGELOG.md', 'dist/lib/index.d.ts', 'dist/dashboard/LICENSES.txt']),
  );

  await run(project, `${npmInstall} ${tarball} zod@4`);
  await expectJobsUnderBudget(project);
}, 180_000);

test('importing the client loads no worker, no dashboard, no operation and few packages', async () => {
  const script = `
    import { Session } from 'node:inspector';
    (await import('${packageRoot}/dist/lib/index.js')).createClient();
    const session = new Session();
    session.connect();
    session.on('Debugger.scriptParsed', ({ params }) => console.log(params.url));
    session.post('Debugger.enable');`;
  const node = startNode(createProject(), ['--input-type=module', '-e', script]);
  expect(await node.exited).toBe(0);

  const packages = new Set(node.output().match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g));
  expect([...packages].sort()).toEqual(['@opentelemetry/api', 'bytes', 'croner', 'ms', 'postgres', 'zod']);
  const own = node
    .output()
    .split('\n')
    .filter((url) => url.includes('/dist/') && !url.includes('node_modules'));
  expect(own).toContainEqual(expect.stringMatching(/dist\/lib\/client\/enqueuer\.js$/));
  expect(own.filter((url) => /\/dist\/(?!lib\/)|\/lib\/(auth|http)\/|\/operations\.js$/.test(url))).toEqual(
    [],
  );
});
