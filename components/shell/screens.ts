/** One entry of the sidebar and the command palette. */
export interface Screen {
  href: string;
  label: string;
  /** Other words that find it in the palette. */
  about: string;
  adminOnly?: boolean;
}

/** Every screen, under the sidebar's headings. */
export const sections: { heading: string; screens: Screen[] }[] = [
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
      { href: '/failures', label: 'Failures', about: 'errors causes' },
      { href: '/workflows', label: 'Workflows', about: 'runs steps' },
      { href: '/machines', label: 'Machines', about: 'states events' },
      { href: '/batches', label: 'Batches', about: 'progress' },
      { href: '/schedules', label: 'Schedules', about: 'cron' },
    ],
  },
  {
    heading: 'System',
    screens: [
      { href: '/alerts', label: 'Alerts', about: 'channels silence' },
      { href: '/database', label: 'Database', about: 'postgres maintenance' },
      { href: '/audit', label: 'Audit log', about: 'changes history who' },
      { href: '/access', label: 'Access', about: 'users roles tokens', adminOnly: true },
    ],
  },
];
