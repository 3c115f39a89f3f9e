import { once } from 'node:events';
import { type AddressInfo, createConnection, createServer, type Socket } from 'node:net';

/**
 * A proxy on loopback in front of a Postgres that the test started. It cuts a connection in place of passing on
 * a reply that `drops` picks.
 */
export async function startProxy(databaseUrl: string, drops: (reply: string) => boolean = () => false) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const links = new Set<{ sockets: Socket[]; dead: boolean }>();
  let mode: 'up' | 'down' | 'silent' = 'up';

  const proxy = createServer({ noDelay: true }, (client) => {
    if (mode === 'down') return void client.destroy();
    const server = createConnection({ ...target, noDelay: true });
    const link = { sockets: [client, server], dead: mode === 'silent' };
    links.add(link);
    for (const [from, to] of [link.sockets, [server, client]] as [Socket, Socket][]) {
      // On a dead link neither end hears that the other has gone.
      const end = () => {
        if (!link.dead) to.destroy();
        if (to.destroyed) links.delete(link);
      };
      from.on('error', end).on('close', end);
      from.on('data', (data) => {
        if (link.dead) return;
        if (from === server && drops(data.toString('latin1'))) from.destroy();
        else to.write(data);
      });
    }
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url.port = String((proxy.address() as AddressInfo).port);

  /** Resets every connection. */
  function reset() {
    for (const { sockets } of links) for (const socket of sockets) socket.resetAndDestroy();
    links.clear();
  }

  return {
    databaseUrl: url.href,
    reset,
    /** Refuses connections, and resets those there are. */
    setDown(down: boolean) {
      mode = down ? 'down' : 'up';
      if (down) reset();
    },
    /** Swallows all traffic. The connections that lose any stay silent for good, as behind a NAT that forgot them. */
    setSilent(silent: boolean) {
      mode = silent ? 'silent' : 'up';
      if (silent) for (const link of links) link.dead = true;
    },
    close() {
      reset();
      proxy.close();
    },
  };
}
