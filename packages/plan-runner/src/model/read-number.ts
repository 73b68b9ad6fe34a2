import { stripVTControlCharacters } from 'node:util';

/** Digits that are part of a word, as in `p95` or `v1.2.3`, are no number. A minus between two words is no sign. */
const NUMBER = /(?<![\w.]|\d,)-?(?:\d[\d,]*(?:\.\d+)*|\.\d+)(?:e[-+]?\d+)?/gi;
const WITH_THOUSANDS = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;

/** The last number on the last line that is not blank, or why there is none. Pure. */
export function readNumber(output: string): number | { problem: string } {
  const line =
    stripVTControlCharacters(output)
      .trimEnd()
      .split(/[\r\n]/)
      .at(-1) ?? '';
  const text = line.replaceAll('\u2212', '-').match(NUMBER)?.at(-1)?.replace(/,+$/, '');
  if (text === undefined) return { problem: 'the last line of its standard output has no number' };
  const value = Number(WITH_THOUSANDS.test(text) ? text.replaceAll(',', '') : text);
  return Number.isFinite(value)
    ? value
    : { problem: `it printed ${text.slice(0, 40)}, which is not one number with a decimal point` };
}
