import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { WeirError } from '../lib/errors.ts';

/** Under the one second that a Kubernetes probe waits by default. */
const answerWithinMs = 900;

/** Answers `/healthz` while the process runs, and `/readyz` while `isReady` says so. Neither tells anything more. */
export async function serveHealth(port: number, host: string | undefined, isReady: () => Promise<boolean>) {
  // Anyone may ask, so all who ask at one time share one question to the database.
  let asking: Promise<boolean> | undefined;
  const ask = () => {
    asking ??= isReady().finally(() => (asking = undefined));
    return Promise.race([asking, sleep(answerWithinMs, false)]);
  };

  const server = createServer(async (request, response) => {
    const path = request.url?.split('?')[0];
    const status = path === '/healthz' ? 200 : path !== '/readyz' ? 404 : (await ask()) ? 200 : 503;
    response.writeHead(status, { 'content-type': 'text/plain', 'cache-control': 'no-store' });
    response.end(status === 200 ? 'ok\n' : '');
  });
  await once(server.listen(port, host), 'listening').catch((error: Error) => {
    throw new WeirError(
      'unavailable',
      `Health checks cannot listen on port ${port} (${error.message}). Check --health-port and --health-host.`,
    );
  });
}
