import type { Role } from '@/lib/operations/operation.ts';
import type { Match } from '@/lib/search/types.ts';
import { auditPath, jobPath, jobsPath, namedPath } from '../data/paths.ts';
import { applyTheme, signOut } from '../shell/account.ts';
import { sectionsFor } from '../shell/screens.ts';

/** A queue or group, which can be paused. */
export type Pausable = Extract<Match, { paused: boolean }>;

/** One line of the palette. */
export interface Command {
  /** Weir's own words, before the name. */
  label?: string;
  /** A user's text. */
  name?: string;
  /** What sort of thing it is, at the end of the line. */
  hint?: string;
  action: { href: string } | { toggle: Pausable } | { run: () => void };
}

/** What was typed: perhaps `pause` or `resume`, and then the text to look for. */
export function readTyped(typed: string): { verb: string | undefined; text: string } {
  const [, verb, rest] = /^\s*(pause|resume)(?:\s+(.*))?$/i.exec(typed) ?? [];
  return { verb: verb?.toLowerCase(), text: (verb ? (rest ?? '') : typed).trim() };
}

const hints: Record<Match['kind'], string> = {
  job: 'Job',
  workflow: 'Workflow run',
  machine: 'Machine',
  batch: 'Batch',
  queue: 'Queue',
  group: 'Group',
  pool: 'Pool',
  schedule: 'Schedule',
  handler: 'Jobs of this name',
};

function pathOf(match: Match): string {
  if (match.kind === 'job') return jobPath(match.id);
  if (match.kind === 'handler') return jobsPath({ name: match.name });
  return namedPath(
    match.kind === 'batch' ? 'batches' : `${match.kind}s`,
    'id' in match ? match.id : match.name,
  );
}

const goTo = (match: Match): Command => ({
  label: 'id' in match ? `#${match.id}` : undefined,
  name: match.name,
  hint: hints[match.kind],
  action: { href: pathOf(match) },
});

const toggle = (match: Pausable): Command => ({
  label: match.paused ? 'Resume' : 'Pause',
  name: match.name,
  hint: hints[match.kind],
  action: { toggle: match },
});

const always: Command[] = [
  { label: 'Show failed jobs', action: { href: jobsPath({ state: 'failed' }) } },
  { label: 'Show running jobs', action: { href: jobsPath({ state: 'running' }) } },
  { label: 'Show waiting jobs', action: { href: jobsPath({ state: 'waiting' }) } },
  { label: 'Use the light theme', action: { run: () => applyTheme('light') } },
  { label: 'Use the dark theme', action: { run: () => applyTheme('dark') } },
  { label: 'Use the system’s theme', action: { run: () => applyTheme('system') } },
  { label: 'Sign out', action: { run: signOut } },
];

/** The palette's lines under their headings, the likeliest first. Enter alone never changes anything unasked. */
export function commandsFor(typed: string, matches: Match[], role: Role): [string, Command[]][] {
  const { verb, text } = readTyped(typed);
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (about = '') => words.every((word) => ` ${about.toLowerCase()}`.includes(` ${word}`));
  const pausable = role === 'viewer' ? [] : matches.filter((match): match is Pausable => 'paused' in match);
  if (verb) {
    // If `mail` is already paused, `pause mail` must not fall through to `email`.
    const exact = pausable.filter(({ name }) => name === text);
    const meant = pausable[0]?.name === text ? exact : pausable;
    return [['Actions', meant.filter(({ paused }) => paused === (verb === 'resume')).map(toggle)]];
  }

  const screens = sectionsFor(role).flatMap((section) => section.screens);
  const open = (found: typeof screens) =>
    found.map(({ href, label }): Command => ({ label, action: { href } }));
  const byLabel = screens.filter(({ label }) => fits(label));
  const byTopic = screens.filter((screen) => !byLabel.includes(screen) && fits(screen.about));
  if (!text)
    return [
      ['Screens', open(byLabel)],
      ['Actions', always],
    ];

  return [
    ['Screens', open(byLabel)],
    ['Found', matches.map(goTo)],
    ['Related screens', open(byTopic)],
    ['Actions', always.filter(({ label }) => fits(label))],
    [
      'Search',
      [
        { label: 'Jobs tagged', name: text, action: { href: jobsPath({ tag: text }) } },
        { label: 'Changes that mention', name: text, action: { href: auditPath({ search: text }) } },
      ],
    ],
    ['Controls', pausable.slice(0, 3).map(toggle)],
  ];
}
