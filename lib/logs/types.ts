export type LogLevel = 'debug' | 'info' | 'warn' | 'error';

/** Writes a line: a message and data, in either order, or one of them. It never throws. */
export type WriteLog = (...parts: unknown[]) => void;

/** `ctx.log`. Called by itself, it writes at `info`. */
export type JobLog = WriteLog & Record<LogLevel, WriteLog>;

/** A line of a job's log. */
export interface LogLine {
  at: Date;
  attempt: number;
  level: LogLevel;
  message: string;
  data?: unknown;
}

/** A line as its chunk holds it. Its age is from when the chunk was stored, so the worker's clock does not matter. */
export type StoredLine = Omit<LogLine, 'at'> & { agoMs: number };

/** What a job's handlers have said about their work. */
export interface JobOutput {
  /** From 0 to 1, as last reported. */
  progress: number | null;
  /** The latest lines, oldest first. */
  logs: LogLine[];
  /** How many earlier lines were not kept. */
  droppedLogs: number;
}

/** How much of a job's log is kept. A line weighs its characters, but never so little that more lines would fit. */
export const logLimit = { lines: 1000, weight: 250_000 };
