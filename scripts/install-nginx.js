import { mkdirSync, rmSync } from 'node:fs';
import { findNginx, nginxFolder } from './nginx.js';
import { attempt } from './run.js';

/** Makes sure that there is an nginx: the machine's, else Debian's or Ubuntu's package, else conda-forge's. */
export async function installNginx() {
  if (findNginx()) return;
  console.log('\n> Fetching nginx');
  if (process.getuid?.() === 0) await attempt('apt-get', ['update', '-qq']);
  // Installing the package would start a web server on port 80, so it is only unpacked.
  mkdirSync(nginxFolder, { recursive: true });
  const unpack = 'cd "$0" && apt-get download -qq nginx && dpkg-deb -x nginx_*.deb . && usr/sbin/nginx -v';
  if (await attempt('sh', ['-c', unpack, nginxFolder])) return;

  rmSync(nginxFolder, { recursive: true, force: true });
  if (await attempt('micromamba', ['create', '-qy', '-p', nginxFolder, '-c', 'conda-forge', 'nginx'])) return;
  console.error('\nThe tests need nginx. Install it, or set NGINX_PATH to one.');
  process.exit(1);
}
