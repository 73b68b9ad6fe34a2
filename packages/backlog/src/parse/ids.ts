import { withoutMarks } from './marks.js';

/** `2`, `2.5`, `3b`, `A`, `T01`, `IV` or `One`. */
export const ID = String.raw`(?:\d+(?:\.\d+)*[a-z]?|[a-z](?:\.?\d+)*|[ivx]{2,4}|one|two|three|four|five|six|seven|eight|nine|ten)(?![\p{L}\p{N}])`;

const HAN_DIGITS = '零一二三四五六七八九';

export const HAN_NUMBER = `[${HAN_DIGITS}十]{1,3}`;

/** The key by which ids are compared. It ignores case and leading zeros. */
export function idKey(id: string): string {
  return id.toLowerCase().replace(/(?<!\d)0+(?=\d)(?<!\.0+)/g, '');
}

/** The key by which titles are compared. It ignores case, punctuation and marks of progress. */
export function titleKey(title: string): string {
  return withoutMarks(title)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();
}

/** Writes a Chinese or Japanese numeral in digits, so that it can be typed after `--from`. */
export function inDigits(id: string): string {
  if (!new RegExp(`^${HAN_NUMBER}$`).test(id)) return id;
  const [tens = '', ones = ''] = id.includes('十') ? id.split('十') : ['零', id];
  return String(10 * HAN_DIGITS.indexOf(tens || '一') + HAN_DIGITS.indexOf(ones || '零'));
}
