import { IterateError } from '@ci/schema';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { readText } from './read-text.js';

/** Reads a JSON file, or gives undefined if there is none. A syntax error names its line. */
export function readJson(path: string): unknown {
  const text = readText(path);
  return text === undefined ? undefined : parseJson(text, path);
}

/** Like `JSON.parse`, but an error names the source and the line. */
export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new IterateError(
      'INVALID_JSON',
      `${source} is not valid JSON: ${describeSyntaxError(text)}`,
      {
        hint: 'Correct the file. JSON needs double quotes, and has no comments or trailing commas.',
        cause,
      },
    );
  }
}

// The error of `JSON.parse` is not used: it often has no position, and quotes text that may hold a
// secret.
function describeSyntaxError(text: string): string {
  if (text.trim() === '') return 'it is empty';
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return 'it holds a character that JSON does not allow';
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const mistake = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  const column = (lines.at(-1)?.length ?? 0) + 1;
  return `${mistake.toLowerCase()} at line ${lines.length}, column ${column}`;
}
