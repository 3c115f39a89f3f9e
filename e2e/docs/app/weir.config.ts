// The application that the manual's fragments are taken from. It is compiled with them, and never run.
import { defineConfig, defineJob, defineWorkflow } from 'weir-queue';
import { z } from 'zod';

const job = <const Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  defineJob(name, { input: z.object(shape), run: () => null });

export const summarise = job('summarise', { tenant: z.string(), url: z.url() });
export const charge = job('charge', { orderId: z.number() });
export const reindex = job('reindex', { productId: z.number() });
export const sendInvoice = job('send-invoice', { invoiceId: z.number() });
export const report = job('report', { until: z.string() });
export const signUp = job('sign-up', { email: z.email() });
export const remind = job('remind', { email: z.email() });
export const closeMonth = defineWorkflow('close-month', { input: z.object({ notify: z.boolean() }) }).sleep(
  'settle',
  '1h',
);

export default defineConfig({ jobs: [summarise, charge, signUp, remind] });
