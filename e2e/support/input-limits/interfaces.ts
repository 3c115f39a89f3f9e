import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { tokenOperations } from '../../../lib/auth/tokens.ts';
import { perform } from '../../../lib/operations/operation.ts';
import { weirBin } from '../build.ts';
import { createProject, startWeir } from '../command.ts';
import type { TestDatabase } from '../database.ts';
import { type Carrier, type Subject, VALUE } from './carriers.ts';

/** One call. Its value is sent as `json` where that is given, and goes on for ever if it is `endless`. */
export interface Call extends Subject {
  carrier: Carrier;
  value?: unknown;
  json?: string;
  endless?: boolean;
  maxInputSize?: number;
}

/** Makes a call, and gives null if it was accepted, or else how it was refused. */
type Send = (call: Call) => Promise<string | null>;

const jsonOf = ({ json, value }: Call) => json ?? JSON.stringify(value ?? null);

function* textAround(before: string, call: Call, after: string): Generator<string> {
  yield before;
  if (call.endless) yield '"';
  while (call.endless) yield 'x'.repeat(65_536);
  yield jsonOf(call) + after;
}

function flagsOf(options: Subject['options']): string[] {
  const renamed: Record<string, string> = { tags: 'tag', concurrencyGroup: 'group' };
  return Object.entries(options).flatMap(([key, values]) => {
    const flag = renamed[key] ?? key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    return [values].flat().map((value) => `--${flag}=${value}`);
  });
}

/** The four ways in. Every Node process among them has a heap of `heapMb`. They end with the test. */
export async function openInterfaces({ url, sql }: Omit<TestDatabase, 'drop'>, heapMb: number) {
  const cwd = createProject();
  const settings = {
    DATABASE_URL: url,
    PEAKS_FILE: join(cwd, 'peaks'),
    NODE_OPTIONS: `--max-old-space-size=${heapMb} --import ${new URL('note-peak.js', import.meta.url)}`,
  };
  const env = { ...process.env, ...settings };
  const dashboard = startWeir(cwd, ['dashboard', '--port', '0'], settings);
  const app = fork(new URL('client.js', import.meta.url), { env, execArgv: [], serialization: 'advanced' });
  const actor = { name: 'test', role: 'admin' } as const;
  const { token } = await perform(tokenOperations.create, { sql, actor }, actor);
  const origin = await dashboard.prints(/Dashboard: (\S+)\n/);

  const answers: ((refusal: string | null) => void)[] = [];
  app.on('message', ({ call, refusal }: { call: number; refusal: string | null }) => answers[call]!(refusal));
  const appEnded = once(app, 'exit').then((how) => `The client's process ended: ${how}`);
  const client: Send = (call) => {
    const [method, ...args] = call.carrier.client(call, call.value);
    app.send({ call: answers.length, method, args, maxInputSize: call.maxInputSize });
    return Promise.race([appEnded, new Promise<string | null>((resolve) => answers.push(resolve))]);
  };

  const inSql: Send = (call) =>
    sql`select weir.enqueue(${call.name}, ${jsonOf(call)}::text::jsonb, ${JSON.stringify(call.options)}::text::jsonb)`.then(
      () => null,
      ({ code, message, detail = '' }) => `${code}: ${message} ${detail}`,
    );

  // With no length given, the body is chunked, and the server has to count.
  const http: Send = async (call) => {
    const [path, body] = call.carrier.http(call);
    const [before = '', after = ''] = JSON.stringify(body).split(JSON.stringify(VALUE));
    const headers = { authorization: `Bearer ${token}`, connection: 'keep-alive' };
    const sent = request(`${origin}/api/v1${path}`, { method: 'POST', headers, agent: false });
    Readable.from(textAround(before, call, after)).pipe(sent);
    const [response] = await once(sent, 'response');
    const answer = await text(response);
    sent.on('error', () => {}).destroy();
    return response.statusCode < 300 ? null : `${response.statusCode}: ${JSON.parse(answer).detail}`;
  };

  const cli: Send = async (call) => {
    const args = [weirBin, ...call.carrier.cli(call), ...flagsOf(call.options)];
    const command = spawn(process.execPath, args, { cwd, env, stdio: ['pipe', 'ignore', 'pipe'] });
    const [before, after] = call.carrier.isList ? ['[1,', ']'] : ['', ''];
    // A command that has refused reads no further.
    Readable.from(textAround(before, call, after)).pipe(command.stdin.on('error', () => {}));
    const [errors, [code]] = await Promise.all([text(command.stderr), once(command, 'exit')]);
    return code === 0 ? null : `exit ${code}: ${errors}`;
  };

  return {
    origin,
    send: { client, sql: inSql, http, cli },
    /** Ends the processes, and gives the command and peak resident megabytes of each that there has been. */
    async close() {
      if (app.connected) app.disconnect();
      process.kill(dashboard.pid);
      await Promise.all([appEnded, dashboard.exited]);
      const lines = readFileSync(settings.PEAKS_FILE, 'utf8').trim().split('\n');
      return lines.map((line) => ({ command: line, mb: Number.parseInt(line, 10) / 1024 }));
    },
  };
}
