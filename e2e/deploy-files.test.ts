import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defineConfig } from '../lib/index.ts';
import { packageRoot } from '../lib/package.ts';
import { createProject, runWeir } from './support/command.ts';

const read = (file: string) => readFileSync(join(packageRoot, 'deploy', file), 'utf8');

test.each([
  ['compose.yaml', /stop_grace_period: (\d+)s/],
  ['kubernetes/workers.yaml', /terminationGracePeriodSeconds: (\d+)/],
  ['systemd/weir-workers.service', /TimeoutStopSec=(\d+)/],
])('%s waits 10 s longer than the default shutdownGrace', (file, grace) => {
  expect(Number(grace.exec(read(file))?.[1]) * 1000).toBe(defineConfig({}).shutdownGraceMs + 10_000);
});

test.each([
  ['work', ['Dockerfile', 'compose.yaml', 'kubernetes/workers.yaml']],
  ['dashboard', ['compose.yaml', 'kubernetes/dashboard.yaml', 'systemd/weir-dashboard.service']],
])('weir %s has every flag that the deployment files give it', async (command, files) => {
  const help = await runWeir(createProject(), [command, '--help']);
  for (const file of files) {
    const [line] = read(file).match(new RegExp(`weir\\W+${command}\\W+--.*`))!;
    for (const flag of line.match(/--[a-z-]+/g)!) expect(help.output).toContain(`${flag} <`);
  }
});
