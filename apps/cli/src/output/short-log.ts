import { plural } from '@ci/schema';

const MAX_DETAIL_LINES = 10;

const PROMPT = /^[\d :-]+Prompt:$/;

/**
 * Returns a function that shortens a log, a piece at a time. An entry of the log is a line with
 * indented details under it. Prompts are dropped, and other entries keep the end of their details.
 */
export function createShortener(): (lines: string[]) => string[] {
  let isInPrompt = false;
  return (lines) =>
    lines
      .join('\n')
      .split(/\n(?=\S)/)
      .flatMap((entry) => {
        const entryLines = entry.split('\n');
        // A piece may begin in the middle of an entry.
        const heading = /^\S/.test(entry) ? entryLines.splice(0, 1) : [];
        if (heading[0]) isInPrompt = PROMPT.test(heading[0]);
        return isInPrompt ? [] : [...heading, ...endOf(entryLines)];
      });
}

function endOf(details: string[]): string[] {
  const hidden = details.length - MAX_DETAIL_LINES;
  if (hidden < 2) return details;
  return [`    … ${plural(hidden, 'line')} that -v shows`, ...details.slice(hidden)];
}
