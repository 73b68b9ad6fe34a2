import { styleText } from 'node:util';
import { createRedactor, oneLine, type Redact } from '@ci/files';
import { IterateError } from '@ci/schema';
import { type Descriptor, isTerminal, STDERR, STDOUT, write } from './descriptor.js';

const STYLES = ['bold', 'dim', 'red', 'green', 'yellow', 'cyan'] as const;

export type Colors = Record<(typeof STYLES)[number], (text: string) => string>;

/** A line, or a falsy value for one that does not apply. The empty string is a blank line. */
export type Lines = (string | false | undefined)[];

let redactor: Redact | undefined;

export const redact: Redact = (text) => {
  redactor ??= createRedactor(process.env);
  return redactor(text);
};

/** Has all later output masked by a redactor that knows more than the environment's secrets. */
export function redactWith(own: Redact): void {
  redactor = own;
}

/**
 * Returns functions that colour text for a terminal, unless NO_COLOR or the config turns colour
 * off.
 */
export function chooseColors(wanted = true, descriptor: Descriptor = STDOUT): Colors {
  const { NO_COLOR, FORCE_COLOR = '0' } = process.env;
  const canColor = FORCE_COLOR !== '0' || isTerminal(descriptor);
  const painter =
    (style: keyof Colors) =>
    (text: string): string =>
      wanted && canColor && !NO_COLOR ? styleText(style, text, { validateStream: false }) : text;
  return Object.fromEntries(STYLES.map((style) => [style, painter(style)])) as Colors;
}

/**
 * Prints redacted lines. The caller must first pass any text from users or agents through `oneLine`
 * or `printable`.
 */
export function print(lines: Lines): void {
  write(STDOUT, join(lines));
}

/** Prints a line with a tick that says what was done, and any further lines beneath it. */
export function printDone(
  { config }: { config: { colors: boolean } },
  done: string,
  more: Lines = [],
): void {
  print([`${chooseColors(config.colors).green('✓')} ${done}`, ...more]);
}

export function printError(lines: Lines): void {
  write(STDERR, join(lines));
}

export function printWarnings(warnings: string[]): void {
  if (warnings.length > 0) printError(warnings.map((warning) => `⚠️  ${oneLine(warning)}`));
}

/** Prints a value with its strings redacted, and with each error as its code, message and hint. */
export function printJson(value: unknown): void {
  function safe(_key: string, item: unknown): unknown {
    if (item instanceof IterateError)
      return { code: item.code, message: item.message, hint: item.hint };
    return typeof item === 'string' ? redact(item) : item;
  }
  write(STDOUT, `${JSON.stringify(value, safe)}\n`);
}

function join(lines: Lines): string {
  return redact(`${lines.filter((line) => typeof line === 'string').join('\n')}\n`);
}
