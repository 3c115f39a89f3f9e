import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Reply } from './provider.ts';
import { between, chance, oneOf } from './random.ts';

const angles = ['prices', 'suppliers', 'returns', 'reviews', 'materials', 'lead times', 'rivals', 'margins'];
const markets = ['in Europe', 'in Japan', 'in Brazil'];

const progress = z.object({ depth: z.string(), round: z.int().default(0) });

const prose = (words: number) =>
  Array.from({ length: words }, () =>
    oneOf(['demand', 'is', 'steady', 'while', 'costs', 'rise', 'and', 'stock', 'falls']),
  ).join(' ');

const after = (low: number, high: number, answer: object) =>
  sleep<Reply>(between(low, high), [200, JSON.stringify(answer)]);

/** A stand-in for a model that plans, searches, reviews and writes. Like a real one, it sometimes wants too much. */
export const agentRoutes: Record<string, (body: unknown) => Promise<Reply>> = {
  '/agent/plan'(body) {
    const { topic, depth, round } = progress.extend({ topic: z.string() }).parse(body);
    const questions = markets.flatMap((market) => angles.map((angle) => `${topic} ${angle} ${market}`));
    const wanted = { exhaustive: 14, thorough: 4 }[depth] ?? oneOf([2, 3]);
    const first = (round * 4) % 8;
    const tasks = questions.slice(first, first + (round === 0 ? wanted : 3));
    return after(600, 1200, { tasks, round: round + 1 });
  },

  async '/agent/search'(body) {
    const { subject } = z.object({ subject: z.string() }).parse(body);
    if (chance(0.1)) return sleep<Reply>(between(400, 900), [503, 'the index is busy']);
    return after(1500, 3500, { subject, text: prose(Math.round(between(150, 350))) });
  },

  '/agent/review'(body) {
    const { depth, round } = progress.parse(body);
    return after(600, 1200, { needsMore: depth === 'thorough' && round < 2 });
  },

  '/agent/write'(body) {
    const { subject, words } = z.object({ subject: z.string(), words: z.int() }).parse(body);
    return after(400 + words * 3, 700 + words * 5, { subject, text: prose(words) });
  },
};
