/** The names in a comma-separated flag, or all of them if it is not given. */
export function pick<Name extends string>(flag: string, known: Name[], list: string | undefined): Name[] {
  const names = (list?.split(',').map((name) => name.trim()) ?? known) as Name[];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`--${flag} takes ${known.join(', ')}; got "${unknown}".`);
  return [...new Set(names)];
}

/** A flag's value as a whole number. */
export function wholeNumber(flag: string, text: string, min: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min) return Number(text);
  throw new Error(`--${flag} takes a whole number of at least ${min}; got "${text}".`);
}

/** A flag's value as a number above zero. */
export function positiveNumber(flag: string, text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new Error(`--${flag} takes a number above 0; got "${text}".`);
}

/** Reads the command line, or says what is wrong with it and exits. */
export function readOrExit<Options>(read: () => Options): Options {
  try {
    return read();
  } catch (error) {
    console.error((error as Error).message);
    process.exit(2);
  }
}
