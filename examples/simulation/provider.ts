import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { agentRoutes } from './agent.ts';
import { between, chance } from './random.ts';

/** A status and a body. */
export type Reply = [status: number, text: string];

/** What the model serves at once. The `llm` budget keeps below it; raise the budget to 20 and calls get 429s. */
const TOKEN_CAPACITY = 4000;
let tokensInFlight = 0;

const reference = (prefix: string): string => `${prefix}_${randomUUID().slice(0, 8)}`;

const routes: Record<string, (body: unknown) => Promise<Reply>> = {
  ...agentRoutes,

  '/charges': () => sleep(between(500, 1500), [200, chance(0.12) ? 'declined' : reference('rcpt')]),

  '/mail': () => sleep(between(120, 450), [200, reference('msg')]),

  '/pages': async () => [200, reference('page')],

  '/campaigns': () => sleep(between(2000, 4000), [200, reference('batch')]),

  '/shipments': () => sleep(between(250, 800), [200, reference('ship')]),

  async '/invoices'(body) {
    const { taxId } = z.object({ taxId: z.string().nullable() }).parse(body);
    await sleep(between(200, 600));
    if (taxId !== null && !/^[A-Z]{2}\d{9}$/.test(taxId)) return [422, 'the tax id is not valid'];
    return chance(0.27) ? [503, 'the ledger is busy, try again later'] : [200, reference('inv')];
  },

  async '/completions'(body) {
    const { maxTokens } = z.object({ maxTokens: z.int() }).parse(body);
    if (tokensInFlight + maxTokens > TOKEN_CAPACITY) return [429, 'too many tokens in flight'];
    const tokens = Math.round(maxTokens * between(0.5, 1));
    tokensInFlight += maxTokens;
    await sleep(250 + tokens * 1.1);
    tokensInFlight -= maxTokens;
    return [200, JSON.stringify({ completion: reference('cmpl'), tokens })];
  },

  async '/files'(body) {
    const { content } = z.object({ content: z.string() }).parse(body);
    await sleep(between(1200, 3200));
    return [200, createHash('sha256').update(content).digest('hex')];
  },
};

async function answer(request: IncomingMessage): Promise<Reply> {
  try {
    return (await routes[request.url ?? '']?.(await json(request))) ?? [404, 'no such route'];
  } catch {
    return [400, 'the request is not valid'];
  }
}

/** Serves, on loopback, a stand-in for the shop's mail, warehouse, payment, accounting, model, storage and paging providers. */
export async function startProvider(port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    const [status, text] = await answer(request);
    response.writeHead(status, { 'content-type': 'text/plain' }).end(text);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
