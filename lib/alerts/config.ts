import { z } from 'zod';
import { formatPath, optionsObject } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { nameSchema } from '../jobs/hints.ts';
import { typedNumber } from '../operations/fields.ts';
import { type Duration, duration } from '../units.ts';
import { type AlertKind, alertKinds, alertRules } from './kinds.ts';

/** Where alerts go. `name` is all that anyone sees of it; the default is its type. */
export type ChannelOptions = { name?: string } & (
  | { type: 'webhook'; url: string; secret: string }
  | { type: 'slack'; url: string }
  | { type: 'email'; smtpUrl: string; to: string | string[]; from?: string }
);

/** The config's `alerts`. */
export interface AlertOptions {
  channels?: ChannelOptions[];
  /** Where links in messages lead, base path included. Default the address that the dashboard listens on. */
  dashboardUrl?: string;
  /** A count for `failed_jobs` and `failed_runs`, and a duration for the rest. */
  thresholds?: Partial<Record<AlertKind, Duration>>;
}

/** A checked channel. */
export type Channel = z.output<typeof channel> & { name: string };

/** The checked `alerts`. */
export interface AlertConfig {
  channels: Channel[];
  dashboardUrl: string | null;
  thresholds: Partial<Record<AlertKind, number>>;
}

/** The rule for a kind's threshold. */
export function thresholdSchema(kind: AlertKind): z.ZodType<number> {
  return alertRules[kind].unit === 'count' ? typedNumber(1, 1_000_000) : duration;
}

const orUnset = (rule: string) => ({
  error: ({ input }: { input?: unknown }) => (input ? rule : `is not set. It ${rule}`),
});

const webUrl = z.url({
  protocol: /^https?$/,
  ...orUnset('must be a URL that starts with https:// or http://'),
});

const addressRule = "must be an email address, such as 'ops@example.com' or 'Ops <ops@example.com>'";
const address = z
  .string(orUnset(addressRule))
  .trim()
  .regex(/^([^\s@<>,;]+@[^\s@<>,;]+|[^\r\n<>]*<[^\s@<>]+@[^\s@<>]+>)$/, addressRule);

const name = nameSchema.optional();
const secretRule = orUnset('must be the text that signs each request');

const channel = z.discriminatedUnion(
  'type',
  [
    optionsObject({
      type: z.literal('webhook'),
      name,
      url: webUrl,
      secret: z
        .string(secretRule)
        .trim()
        .min(1, secretRule)
        .refine((text) => !text.startsWith('whsec_') || /^whsec_[\w+/-]{4,}={0,2}$/.test(text), {
          error: 'starts with whsec_, so the rest must be base64',
        }),
    }),
    optionsObject({ type: z.literal('slack'), name, url: webUrl }),
    optionsObject({
      type: z.literal('email'),
      name,
      smtpUrl: z.url({
        protocol: /^smtps?$/,
        hostname: /./,
        ...orUnset('must be a URL such as smtps://user:password@host:465, with any of / ? # percent-encoded'),
      }),
      to: z.preprocess(
        (value) => (typeof value === 'string' ? value.match(/(?:"[^"]*"|[^,;])+/g) : value),
        z.array(address, orUnset(addressRule)).min(1, 'must hold an address'),
      ),
      from: address.optional(),
    }),
  ],
  "must be 'webhook', 'slack' or 'email'",
);

const alertsSchema = optionsObject({
  channels: z.array(channel, 'must be an array of channels').max(20, 'must hold at most 20').default([]),
  dashboardUrl: webUrl.optional(),
  thresholds: optionsObject(
    Object.fromEntries(alertKinds.map((kind) => [kind, thresholdSchema(kind).optional()])),
  ).default({}),
}).prefault({});

/** Checks the config's `alerts`. Unlike every other check, it never repeats a value: any could be a secret. */
export function checkAlerts(options: unknown): AlertConfig {
  const { data, error } = alertsSchema.safeParse(options);
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${formatPath('alerts', path)} ${message}.`);
    throw new WeirError('invalid', problems.map((problem) => `The config: ${problem}`).join('\n'));
  }
  const channels = data.channels.map((options, index) => {
    const nth = data.channels.slice(0, index + 1).filter(({ type, name }) => type === options.type && !name);
    return {
      ...options,
      name: options.name ?? (nth.length > 1 ? `${options.type}-${nth.length}` : options.type),
    };
  });
  const twin = channels.find(({ name }, index) => channels.findIndex((other) => other.name === name) < index);
  if (twin)
    throw new WeirError('invalid', `The config: two alert channels are named "${twin.name}". Rename one.`);
  return { channels, dashboardUrl: data.dashboardUrl ?? null, thresholds: data.thresholds };
}
