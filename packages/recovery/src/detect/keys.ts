/* oxlint-disable no-control-regex -- These are a terminal's control sequences. */

/** The sequences that a terminal sends by itself. Each follows an escape character. */
const NOT_TYPING = [
  /\[[IO]/, // Focus.
  /\[<[\d;]+[Mm]|\[M.../, // The mouse.
  /\[[?>=][\d;]*(?:\$y|[cnuR])|\[[\d;]+(?:\$y|[ntR])/, // Answers to queries.
  /[\]P_].*?(?:\x07|\x1b\\)/, // The same, as strings.
  /\[[\d:]+;\d+:3[u~A-Z]/, // A key's release.
];
const REPORTS = new RegExp(`\x1b(?:${NOT_TYPING.map(({ source }) => source).join('|')})`, 'gs');

const ENTER = /(?:(?<!\x1b)\r|\x1b\[13(?:;1(?::1)?)?u)$/;

/**
 * Classifies input to the client as a person's typing or Enter, or as neither if the terminal sent
 * it by itself.
 */
export function readKeys(data: string): 'typing' | 'enter' | undefined {
  const keys = data.replace(REPORTS, '');
  if (keys === '') return undefined;
  return ENTER.test(keys) ? 'enter' : 'typing';
}
