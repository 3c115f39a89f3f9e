// What a fragment may use without declaring it. Whatever comes from a package, it has to import.
import type { NodePgDatabase } from 'drizzle-orm/node-postgres';
import { integer, pgTable, serial } from 'drizzle-orm/pg-core';
import type { Pool, PoolClient } from 'pg';
import type { AnyJob, Client, JobContext } from 'weir-queue';
import type * as app from './weir.config.ts';

const table = pgTable('orders', { id: serial().primaryKey(), amount: integer().notNull() });

declare global {
  const weir: Client;
  const ctx: JobContext;
  const jobs: AnyJob[];
  const summarise: typeof app.summarise;
  const charge: typeof app.charge;
  const reindex: typeof app.reindex;
  const sendInvoice: typeof app.sendInvoice;
  const report: typeof app.report;
  const closeMonth: typeof app.closeMonth;

  const db: NodePgDatabase;
  const pool: Pool;
  const client: PoolClient;
  const orders: typeof table;
  const ledger: typeof table;
  const basket: typeof table.$inferInsert;
  const row: typeof table.$inferInsert;

  const url: string;
  const phone: string;
  const message: string;
  const orderId: number;
  const productId: number;
  const page: number;
  const pages: number;
  const inputs: { tenant: string; url: string }[];
  const unpaid: { orderId: number }[];
  const invoices: { invoiceId: number }[];
  const payment: object;

  const stripe: { paymentIntents: { create(payment: object, options: { idempotencyKey: string }): unknown } };
  function placeOrder(tx: unknown, order: typeof basket): Promise<void>;
  function notify(text: string): Promise<void>;
  function sendReceipt(orderId: number): Promise<string>;
  function sendText(phone: string, message: string): Promise<void>;
}
