import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

/** What no screen, answer, log or error may ever hold. Every receiver's address has it. */
export const secret = 'hunter2-S3CRET';

/** A web server on loopback. It answers with each status in `failures` in turn, and then with 200. */
export async function startReceiver(failures: number[] = []) {
  const attempts: { headers: IncomingHttpHeaders; body: string; status: number }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const status = failures.shift() ?? 200;
    attempts.push({ headers: request.headers, body, status });
    // As many servers do, it repeats the path in its error.
    response
      .writeHead(status, { connection: 'close', location: '/elsewhere' })
      .end(`No route ${request.url}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/${secret}`,
    failures,
    attempts,
    /** The bodies that it accepted. */
    messages: () => attempts.filter(({ status }) => status === 200).map(({ body }) => JSON.parse(body)),
    stop: () => new Promise<void>((resolve) => server.close(() => resolve())),
  };
}

/** A mail server on loopback. It answers with each code in `failures` in turn, and knows no `nobody@`. */
export async function startMailServer(failures: number[] = []) {
  const mails: Record<string, unknown>[] = [];
  const refusal = (responseCode: number) => Object.assign(new Error(`Not with ${secret}`), { responseCode });
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      password === secret ? done(null, { user: username }) : done(refusal(535)),
    onRcptTo: ({ address }, _session, done) => done(address.startsWith('nobody@') ? refusal(550) : null),
    async onData(stream, { envelope }, done) {
      const mail = await simpleParser(stream);
      const code = failures.shift();
      if (!code) mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      done(code ? refusal(code) : null);
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `smtp://weir%40example.com:${secret}@127.0.0.1:${server.server.address().port}`,
    failures,
    mails,
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
