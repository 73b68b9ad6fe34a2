/** A flag with its values, or nothing if there are none. */
export function flag(name: string, values: string[]): string[] {
  return values.length > 0 ? [name, ...values] : [];
}

export function has(args: string[], name: string): boolean {
  return args.some((arg) => arg.split('=')[0] === name);
}

/** The value of the last of the named flags. */
export function valueOf(args: string[], names: string[]): string | undefined {
  const at = args.findLastIndex((arg) => names.some((name) => has([arg], name)));
  return at < 0 ? undefined : (/=(.*)/s.exec(args[at] ?? '')?.[1] ?? args[at + 1]);
}

/** Drops the named flags, each with the values that follow it. */
export function without(args: string[], names: string[]): string[] {
  let dropping = false;
  return args.filter((arg) => {
    if (arg.startsWith('-')) dropping = names.some((name) => has([arg], name));
    return !dropping;
  });
}
