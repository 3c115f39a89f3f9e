import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Returns a function that is fed what Postgres sends, and calls back for each statement that it completes. */
function watchStatements(onStatement: () => void): (chunk: Buffer) => void {
  let unread: Buffer = Buffer.alloc(0);
  return (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    // A message is a letter and then a length, which counts itself. C is CommandComplete, and E an error.
    while (unread.length >= 5 && unread.length > unread.readInt32BE(1)) {
      if ('CE'.includes(unread.toString('latin1', 0, 1))) onStatement();
      unread = unread.subarray(1 + unread.readInt32BE(1));
    }
  };
}

/** Listens on loopback, and relays each connection to the benchmark's Postgres, `delayMs` late in each direction. */
export async function startProxy(databaseUrl: string, options: { delayMs?: number; onStatement?(): void }) {
  const { delayMs, onStatement } = options;
  const target = new URL(databaseUrl);
  // Timers of one length fire in the order in which they were set.
  const later = (act: () => void) => (delayMs ? setTimeout(act, delayMs) : act());
  function relay(from: Socket, to: Socket): void {
    from.on('data', (chunk) => later(() => to.write(chunk)));
    from.on('close', () => later(() => to.end()));
    from.on('error', () => to.destroy());
  }

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    if (onStatement) upstream.on('data', watchStatements(onStatement));
    relay(client, upstream);
    relay(upstream, client);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const port = String((server.address() as AddressInfo).port);
  /** The address of a database of that server, through the proxy. */
  return (url: string) => Object.assign(new URL(url), { port }).href;
}
