import type { Box } from '@ci/status/internal';
import { DONE, type Mark } from '../formats/format.js';

const DONE_WORD =
  '(?:done|completed?|finished|shipped|complet(?:ad)?[ao]|conclu[ií]d[ao]|hech[ao]|feit[ao]|termin(?:ée?|ad[ao])|erledigt|fertig|abgeschlossen|готово|выполнен[оа]?|заверш[её]н[оа]?|已?完成|完了|완료)';
const TICK = '[✅✔✓☑]';

/** A tick, `[x]`, or a word such as "done" in brackets, where a date may follow it. */
const DONE_MARK = new RegExp(
  String.raw`${TICK}|[([（【](?:100% )?${DONE_WORD}(?:[ ,:–—-]+(?:on )?\d[\d ./-]*)?[)\]）】]|^\[x\]|\[x\]$`,
  'giu',
);
/** `Cart — DONE`. In lower case it may be the title itself, as in `Orders - completed`. */
const CLOSING_WORD =
  /(?<=\S)(?: [-–—|:]+ | )(?:DONE|COMPLETED?)\W*$|(?<=\S) [–—] (?:Done|Completed?)\W*$/u;
/** A tick that is a word of the title, or that says how far it has come. */
const NO_MARK =
  /(?<=\p{Ll} )✅(?= (?!done|complete)\p{Ll})|✅\W*(?:partial|in progress|PARTIAL|Partial|IN PROGRESS|WIP|In Progress|MOSTLY|[Mm]ostly)|\b(?:NOT|PARTIALLY|MOSTLY|NEARLY|\d\d?%) (?:DONE|COMPLETED?)/gu;

const DROPPED =
  /^(?:out[ -]of[ -]scope|some ?day|deferred|postponed|cancell?ed|abandoned|dropped|skipped|on hold|not planned|won['’]?t (?:do|fix))(?:$| (?:for|to|until|indefinitely)\b)/i;

const STATUS_LINE =
  /^([^\p{L}\p{N}]*(?:status|statut|estado|stato|статус|状态|狀態|状態|ステータス|상태)[*_ ]*[:：][*_ ]*)(.*?)[*_ ]*$/iu;
const DONE_STATUS = new RegExp(
  String.raw`^[^\p{L}\p{N}✅✔✓☑]*(?:${TICK}|\[?x\]|(?:100% )?${DONE_WORD}(?!\p{L}))`,
  'iu',
);
const NOT_QUITE = /partial|mostly|in[ -]progress|pending|remaining|not started|\bwip\b|\b\d\d?%/i;

/** What a heading, or a title, says of whether its step is to be run. */
export function markOfTitle(title: string): Mark | undefined {
  const text = title.replace(NO_MARK, '');
  return text.search(DONE_MARK) >= 0 || CLOSING_WORD.test(text) ? DONE : findDropped(title);
}

/** A remark such as `(out of scope for now)`. In `Deferred loading`, the word is no remark. */
export function findDropped(title: string): Mark | undefined {
  const remarks = [...title.matchAll(/[([]([^)\]]*)[)\]]|(?<=\S) [–—-] (.*)$/g)];
  const clauses = remarks.flatMap(([, inner, closing = '']) => (inner ?? closing).split(/[,;] */));
  return clauses.map(markOfRemark).find(Boolean);
}

/** Whether some words say, and say only, that work is not wanted now. */
export function markOfRemark(remark: string): Mark | undefined {
  const words = remark.replace(/^\P{L}+|[^\p{L}\p{N}]+$/gu, '');
  return DROPPED.test(words) ? { reason: `marked "${words.toLowerCase()}"` } : undefined;
}

export function withoutMarks(title: string): string {
  return title
    .replace(DONE_MARK, '')
    .replace(CLOSING_WORD, '')
    .replace(/\((?:in progress|not started|pending)\)/gi, '');
}

/** Reads a line such as `**Status:** Complete`. `column` is where its value begins. */
export function readStatus(
  line: string,
): { column: number; value: string; mark?: Mark } | undefined {
  const [, label, value = ''] = STATUS_LINE.exec(line.slice(0, 1000)) ?? [];
  if (label === undefined || value === '') return undefined;
  const isDone = DONE_STATUS.test(value) && !NOT_QUITE.test(value);
  const mark = isDone ? { reason: 'its status says that it is done' } : markOfRemark(value);
  return { column: label.length, value, mark: mark && { ...mark, isImplied: true } };
}

export function isTicked({ status, sign }: Box): boolean {
  return status === 'done' || new RegExp(TICK, 'u').test(sign);
}

/** Whether a box stands for work that is still to be done. */
export function isOpen(box: Box): boolean {
  return !isTicked(box) && !box.isOptional;
}
