import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { request } from 'node:http';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkOidcSettings } from '../../lib/auth/oidc-settings.ts';
import { WeirError } from '../../lib/errors.ts';
import { parseBasePath } from '../../lib/http/base-path.ts';
import { packageRoot } from '../../lib/package.ts';
import { freePort, tryPort } from '../../lib/ports.ts';
import { resumeBulkActions } from '../maintenance/resume-bulk.ts';
import { watchAlerts } from '../maintenance/watch-alerts.ts';
import { builtDashboard, copyDashboard } from './dashboard-files.ts';
import { startService } from './service.ts';
import type { Session } from './session.ts';

/** Where the dashboard listens. */
export interface Address {
  host: string;
  port: number;
  /** Empty at the root. */
  basePath: string;
}

const DEFAULT_PORT = 4400;
/** Longer than load balancers keep an idle connection. After Node's 5 s, they would now and then answer 502. */
const KEEP_ALIVE_MS = 620_000;
const STOP_GRACE_MS = 3000;
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Checks that the dashboard can start, and settles its port: the one asked for, else a free one. */
export async function planDashboard(wanted: Pick<Address, 'host'> & Partial<Address>): Promise<Address> {
  const { host, port } = wanted;
  const basePath = parseBasePath(wanted.basePath ?? '');
  checkOidcSettings(basePath);
  if (!existsSync(join(builtDashboard, 'server.js'))) {
    throw new WeirError(
      'unavailable',
      `The dashboard has not been built. Run \`npm run build\` in ${packageRoot}.`,
    );
  }
  const nearDefault = Array.from({ length: 10 }, (_, offset) => DEFAULT_PORT + offset);
  const free = await (port === undefined ? freePort(nearDefault, host) : tryPort(port, host)).catch(
    (error: Error) => {
      throw new WeirError(
        'invalid',
        `The dashboard cannot listen on ${host} (${error.message}). Check --host and --port.`,
      );
    },
  );
  if (free) return { host, port: free, basePath };
  throw new WeirError(
    'conflict',
    `Port ${port} on ${host} is in use. Choose another with --port, or leave it out.`,
  );
}

/** Runs the dashboard for the rest of the session, and returns its address once it answers. */
export async function startDashboard(
  session: Session,
  databaseUrl: string,
  address: Address,
): Promise<string> {
  const { basePath } = address;
  const folder = basePath ? copyDashboard(basePath) : builtDashboard;
  if (basePath) session.defer(() => rm(folder, { recursive: true, force: true }));
  const env = {
    KEEP_ALIVE_TIMEOUT: String(KEEP_ALIVE_MS),
    ...process.env,
    DATABASE_URL: databaseUrl,
    HOSTNAME: address.host,
    PORT: String(address.port),
    WEIR_BASE_PATH: basePath,
  };
  // Next's start-up banner would offer a second link, one that does not sign in. Errors go to stderr.
  const server = startService('worker/dev/serve-dashboard.js', [folder], env, 'ignore');
  // Next waits for every open connection, and a browser can hold one open for ever.
  session.require('The dashboard', {
    ...server,
    stop: () => server.stop(AbortSignal.timeout(STOP_GRACE_MS)),
  });

  const host = LOOPBACK_FOR[address.host] ?? address.host;
  const origin = `http://${isIPv6(host) ? `[${host}]` : host}:${address.port}`;
  while (!(await answers(origin, session.stopping))) await sleep(50, undefined, { signal: session.stopping });

  // These must go on when no worker is alive.
  session.defer(watchAlerts(databaseUrl, process.env.WEIR_DASHBOARD_URL?.trim() || origin + basePath).stop);
  session.defer(resumeBulkActions(databaseUrl).stop);
  return origin + basePath;
}

function answers(origin: string, signal: AbortSignal): Promise<boolean> {
  // Not fetch, which refuses some ports outright.
  return new Promise((resolve) => {
    request(`${origin}/healthz`, { method: 'HEAD', agent: false, signal }, () => resolve(true))
      .on('error', () => resolve(false))
      .end();
  });
}
