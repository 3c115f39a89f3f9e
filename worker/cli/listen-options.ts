import { type Command, InvalidArgumentError } from 'commander';

/** The values of the flags that {@link addListenOptions} adds. */
export interface ListenOptions {
  host: string;
  port?: number;
}

/** Adds the flags of a command that serves the dashboard. */
export function addListenOptions(command: Command): Command {
  return command
    .option('--port <port>', "the dashboard's port (default: 4400, or the next free one)", parsePort)
    .option('--host <host>', 'the address to listen on', parseHost, '127.0.0.1');
}

/** Reads the value of a flag that is a port. */
export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a number up to 65535, or 0 for any free port.');
}

/** Reads an address. Node takes an empty one, which an unset shell variable gives, to mean every interface. */
export function parseHost(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError('It must be an address, such as 127.0.0.1, or 0.0.0.0 for every interface.');
}
