import { createRedactor, oneLine } from '@ci/files';
import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** A line, or a falsy value for one that does not apply. The empty string is a blank line. */
export type Lines = (string | false | undefined)[];

export const redact = createRedactor(process.env);

/** Colours if the stream is a terminal, and neither NO_COLOR nor the config says no. */
export function colorsFor(stream: NodeJS.WriteStream, wanted = true): Colors {
  const { NO_COLOR, FORCE_COLOR = '0', TERM } = process.env;
  const able = FORCE_COLOR !== '0' || (stream.isTTY === true && TERM !== 'dumb');
  return picocolors.createColors(wanted && able && !NO_COLOR);
}

/** Text from users and agents must have been through `oneLine` or `printable` by now. */
export function print(lines: Lines): void {
  process.stdout.write(join(lines));
}

export function printError(lines: Lines): void {
  process.stderr.write(join(lines));
}

export function printWarnings(warnings: string[]): void {
  if (warnings.length > 0) printError(warnings.map((warning) => `⚠️  ${oneLine(warning)}`));
}

export function printJson(value: unknown): void {
  const safe = (_key: string, item: unknown): unknown =>
    typeof item === 'string' ? redact(item) : item;
  process.stdout.write(`${JSON.stringify(value, safe)}\n`);
}

function join(lines: Lines): string {
  return redact(`${lines.filter((line) => typeof line === 'string').join('\n')}\n`);
}
