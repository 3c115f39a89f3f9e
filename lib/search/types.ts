/** Something that the command palette can go to. */
export type Match =
  | { kind: 'queue' | 'group'; name: string; paused: boolean }
  | { kind: 'pool' | 'schedule' | 'handler'; name: string }
  | { kind: 'job' | 'workflow' | 'machine' | 'batch'; name: string; id: string };
