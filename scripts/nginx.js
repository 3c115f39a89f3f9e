import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where `npm test` unpacks an nginx if the machine has none. */
export const nginxFolder = fileURLToPath(new URL('../node_modules/.cache/nginx', import.meta.url));

/** The nginx for the reverse proxy's test: NGINX_PATH, else the machine's, else the unpacked one. */
export function findNginx() {
  const unpacked = ['usr/sbin', 'bin'].map((folder) => join(nginxFolder, folder));
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...unpacked];
  return (
    process.env.NGINX_PATH || folders.map((folder) => join(folder, 'nginx')).find((path) => existsSync(path))
  );
}
