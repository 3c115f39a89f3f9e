import { defineConfig } from 'weir-queue';
import { research, specialist } from '../shop/research.ts';

export default defineConfig({
  workflows: [research, specialist],
  // A workflow's limits cap what one run may spend in all. These cap what all runs spend at one moment.
  groups: { llm: { costBudget: 12 }, search: { costBudget: 15 } },
});
