// Usage: node serve-dashboard.js FOLDER. Runs Next's server, and prepares each request before Next sees it.
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { servedBasePath, withBasePath } from '../../lib/http/base-path.ts';
import { securityHeaders } from '../../lib/http/security-headers.ts';
import { escapeStrayPercents } from '../../lib/http/stray-percent.ts';

const LINGER_MS = 5000;

/** A client may not look at a refusal until it has sent its whole body, and the body may have no end. */
function discardRest(request: IncomingMessage): void {
  if (request.complete) return;
  request.removeAllListeners('readable').resume();
  setTimeout(() => request.complete || request.socket.destroy(), LINGER_MS).unref();
}

// Node publishes each request here before it gives it to the server's listeners.
subscribe('http.server.request.start', (message) => {
  const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
  // Next would answer a path such as /queues/100% with a bare 500.
  request.url = withBasePath(escapeStrayPercents(request.url ?? '/'), servedBasePath());
  response.once('finish', () => discardRest(request));

  const headers = securityHeaders();
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  // Next takes the nonce for its own scripts from here.
  request.headers['content-security-policy'] = headers['content-security-policy'];
});

await import(pathToFileURL(join(process.argv[2] ?? '', 'server.js')).href);
