import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageRoot } from '../../lib/package.ts';
import { findNginx } from '../../scripts/nginx.js';

/** Runs nginx on loopback with the very `location` block that the docs give, in front of `upstreamPort`. */
export async function startNginx(port: number, upstreamPort: string) {
  const nginx = findNginx();
  if (!nginx) throw new Error('There is no nginx. `npm test` fetches one.');
  const docs = readFileSync(join(packageRoot, 'docs/reverse-proxy.md'), 'utf8');
  const location = /```nginx\n(.*?)```/s.exec(docs)![1]!.replace(':4400', `:${upstreamPort}`);

  const folder = mkdtempSync(join(tmpdir(), 'weir-nginx-'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http {
      access_log off; ${temporary.join(' ')}
      server { listen 127.0.0.1:${port}; location / { return 404; } ${location} }
    }`,
  );
  const child = spawn(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  const closed = once(child, 'close');
  const answers = () => fetch(`http://127.0.0.1:${port}`).then(Boolean, () => false);
  while (!(await answers())) {
    if (child.exitCode !== null) throw new Error(`nginx ended with ${child.exitCode}.`);
    await sleep(20);
  }
  return async () => {
    child.kill();
    await closed;
    rmSync(folder, { recursive: true });
  };
}
