import { createConnection, type Socket } from 'node:net';

/**
 * Opens a connection's socket, which ends itself after `silenceSeconds` without traffic; 0 is never. The driver
 * closes an idle connection by waiting for the server to hang up. On a dead network that takes a quarter of an
 * hour, and the connection keeps its place in the pool meanwhile.
 */
export function openSocket(
  target: { path: string } | { host: string; port: number },
  silenceSeconds: number,
): Socket {
  const socket = createConnection({ ...target, noDelay: true });
  return socket.setTimeout(silenceSeconds * 1000, () => socket.destroy());
}
