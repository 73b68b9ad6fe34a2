/** A flag with its value or values, or nothing if there are none. */
export function flag(name: string, value: string | string[] = []): string[] {
  return value.length > 0 ? [name, value].flat() : [];
}

export function hasFlag(args: string[], name: string): boolean {
  return args.some((arg) => arg.split('=')[0] === name);
}

/** The value of the last of the named flags. */
export function flagValue(args: string[], names: string[]): string | undefined {
  const at = args.findLastIndex((arg) => names.some((name) => hasFlag([arg], name)));
  return at < 0 ? undefined : (/=(.*)/s.exec(args[at] ?? '')?.[1] ?? args[at + 1]);
}

/** Drops the named flags, each with the values that follow it. */
export function withoutFlags(args: string[], names: string[]): string[] {
  let dropping = false;
  return args.filter((arg) => {
    if (arg.startsWith('-')) dropping = names.some((name) => hasFlag([arg], name));
    return !dropping;
  });
}
