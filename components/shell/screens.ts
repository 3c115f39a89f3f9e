import type { Role } from '@/lib/operations/operation.ts';
import type { Badges } from '@/lib/overview/types.ts';
import type { Tone } from '../ui/status.tsx';

/** One entry of the sidebar and the command palette. */
export interface Screen {
  href: string;
  label: string;
  /** Other words that find it in the palette. */
  about: string;
  adminOnly?: boolean;
  badge?: { count: keyof Badges; tone: Tone; meaning: string };
}

interface Section {
  heading: string;
  screens: Screen[];
}

const sections: Section[] = [
  { heading: '', screens: [{ href: '/', label: 'Overview', about: 'home attention throughput' }] },
  {
    heading: 'Capacity',
    screens: [
      { href: '/queues', label: 'Queues', about: 'backlog late' },
      { href: '/groups', label: 'Groups', about: 'tenants budgets' },
      { href: '/pools', label: 'Pools', about: 'workers hosts memory' },
    ],
  },
  {
    heading: 'Work',
    screens: [
      { href: '/jobs', label: 'Jobs', about: 'search handlers' },
      {
        href: '/failures',
        label: 'Failures',
        about: 'errors causes',
        badge: { count: 'failures', tone: 'bad', meaning: 'failed' },
      },
      {
        href: '/workflows',
        label: 'Workflows',
        about: 'runs steps',
        badge: { count: 'workflows', tone: 'warn', meaning: 'over budget' },
      },
      {
        href: '/machines',
        label: 'Machines',
        about: 'states events',
        badge: { count: 'machines', tone: 'warn', meaning: 'over budget' },
      },
      { href: '/batches', label: 'Batches', about: 'progress' },
      { href: '/schedules', label: 'Schedules', about: 'cron' },
    ],
  },
  {
    heading: 'System',
    screens: [
      {
        href: '/alerts',
        label: 'Alerts',
        about: 'channels silence',
        badge: { count: 'alerts', tone: 'bad', meaning: 'open' },
      },
      { href: '/database', label: 'Database', about: 'postgres maintenance' },
      { href: '/audit', label: 'Audit log', about: 'changes history who' },
      { href: '/access', label: 'Access', about: 'users roles tokens', adminOnly: true },
    ],
  },
];

/** The screens that a role may open, under the sidebar's headings. */
export const sectionsFor = (role: Role): Section[] =>
  sections.map(({ heading, screens }) => ({
    heading,
    screens: screens.filter(({ adminOnly }) => !adminOnly || role === 'admin'),
  }));
