import { posix, resolve } from 'node:path';
import { readText } from '@ci/files';
import { toIterateError } from '@ci/schema';
import type { Field } from './field.js';

/** The pattern for ids and artifacts' names, which become the names of folders and files. */
export const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u;
export const NAME_HELP =
  'Use up to 64 letters, digits, underscores, dots and hyphens, and begin with no dot or hyphen.';

export function readName(field: Field): string | undefined {
  const name = field.required().text();
  if (!name || NAME.test(name)) return name;
  return field.fail(
    `${field.name} '${name.slice(0, 80)}' cannot name a file in the step's folder. ${NAME_HELP}`,
  );
}

/** Reads a path within the step's folder. Only a mount's target may begin with a slash. */
export function readInnerPath(field: Field, { mayBeRooted = false } = {}): string | undefined {
  const written = field.text();
  if (!written) return undefined;
  const path = posix
    .normalize(mayBeRooted ? written.replace(/^\/+/, '') : written)
    .replace(/(?<=.)\/$/, '');
  if (path === '.')
    return field.fail(
      `${field.name} '${written}' is the step's whole folder. Name a place in it, such as ${mayBeRooted ? '/src' : 'output/result.md'}.`,
    );
  if (!/^(\/|\.\.(\/|$))/.test(path)) return path;
  return field.fail(
    `${field.name} '${written}' leaves the step's folder. Give a relative path with no "..".`,
  );
}

/** The text of the file in the project that a field names. */
export function readNamedFile(field: Field, root: string): string | undefined {
  const path = field.text();
  if (path === undefined) return undefined;
  try {
    return (
      readText(resolve(root, path)) ??
      field.fail(`${field.name}: there is no file ${path}. Paths are relative to ${root}`)
    );
  } catch (error) {
    const { message, hint } = toIterateError(error);
    return field.fail(`${field.name}: ${message}. ${hint}`);
  }
}

export function readMinutes(field: Field): number | undefined {
  const minutes = field.number({ least: Number.MIN_VALUE, isWhole: false });
  return minutes && Math.ceil(minutes * 60_000);
}
