import type { Box } from '@ci/status/internal';
import { DONE, type Mark } from '../formats/format.js';
import { type Heading, plainText } from './markdown.js';

const DONE_WORD =
  '(?:done|completed?|finished|shipped|implemented|complet(?:ad)?[ao]|conclu[ií]d[ao]|hech[ao]|feit[ao]|termin(?:ée?|ad[ao])|erledigt|fertig|abgeschlossen|готово|выполнен[оа]?|заверш[её]н[оа]?|已?完成|已实现|完了|(?:実装|対応)?済み?|완료)';
const TICK = '[✅✔✓☑]';

/** A tick, `[x]`, or a word such as "done" in brackets, where a date or a reference may follow it. */
const DONE_MARK = new RegExp(
  String.raw`${TICK}|[([（【](?:100% )?${DONE_WORD}(?:(?: ?[,:–—-] ?| (?:on|in|via) | (?=\d))[^)\]]{0,40}\d)?[)\]）】]|(?<=^|: )\[x\]|\x60?\[x\]\x60?$|(?:-{2,}|// ?)${DONE_WORD}$|^${DONE_WORD}:`,
  'giu',
);
/** `Cart — DONE`. In lower case it may be the title itself, as in `Orders - completed`. */
const CLOSING_WORD =
  /(?<=\S)(?:(?: [-–—|:]+ | )(?:DONE|COMPLETED?)| [-–—] (?:Done|Completed?))\W*$/u;
/**
 * Matches what only looks like a mark: a tick used as a word in the title, or a mark of partial
 * progress.
 */
const NO_MARK =
  /(?<=[\p{L})] )[✅✔✓☑]\ufe0f?(?= (?!done|complete)\p{Ll})|✅\W*(?:partial|in progress|PARTIAL|Partial|IN PROGRESS|WIP|In Progress|MOSTLY|[Mm]ostly)|\b(?:NOT|PARTIALLY|MOSTLY|NEARLY|\d\d?%) (?:DONE|COMPLETED?)/gu;

const REMARKS = [
  /[([]([^)\]]*)[)\]]/gu,
  /(?<=\S) (?:[–—-]|❌|🚫|⏸\ufe0f?) (.*)$/gu,
  /^([^:：]*)[:：]/gu,
];
const DROPPED =
  /^(?:and )?(?:out[ -]of[ -]scope|some ?day|future(?: work| enhancements| improvements| ideas)?|deferred|postponed|cancell?ed|abandoned|dropped|skipped|stashed|shelved|parked|on hold|not planned|won['’]?t (?:do|fix)|alternative (?:approach|plan)|plan b|备选方案|보류함?)(?:$| (?:for|to|until|indefinitely)\b)/i;

/**
 * Matches a status line. A lower-case label is left out, as it is more likely a field of some API.
 * The value ends where another field begins.
 */
const STATUS_LINE =
  /^([^\p{L}\p{N}]*(?:Status|STATUS|Statut|Estado|Stato|Статус|状态|狀態|状態|ステータス|상태)[*_ ]*[:：][*_ ]*)(.*?)[*_ ]*(?:$| [|·•] )/u;
/**
 * What may follow a status without changing its meaning: a date, or a remark that is set off from
 * it.
 */
const AFTER_STATUS = String.raw`[^\p{L}]*(?:$|[(\d–—,.-].*|(?<= )(?:on|in|as of) .*)`;
const DONE_STATUS = new RegExp(
  String.raw`^(?:\P{L}*(?:100% )?${DONE_WORD}|${TICK}|\[x\])${AFTER_STATUS}$`,
  'iu',
);
const NOT_QUITE =
  /partial|mostly|in[ -]progress|pending|remaining|not started|except|\bbut\b|\bwip\b|\b\d\d?%/i;
const OPEN_STATUS =
  /^\P{L}*(?:not started|in[ -]progress|to ?do|planned|pending|pendi?ente|en (?:progreso|cours|curso)|à faire|offen|в работе|не начат[оа]?|进行中|未开始|待开始|blocked|ready|open|wip)\P{L}*$/iu;

/** The mark in a heading or a title, which says that its step is done or dropped. */
export function markOfTitle(title: string): Mark | undefined {
  const text = title.replace(NO_MARK, '');
  return text.search(DONE_MARK) >= 0 || CLOSING_WORD.test(text) ? DONE : findDropped(title);
}

export function findStruckOut(source: string): Mark | undefined {
  return /^~~.*~~$/.test(source) ? { reason: 'struck out', isSetAside: true } : undefined;
}

/**
 * The mark for a remark such as `(out of scope for now)`. A title such as `Deferred loading` has no
 * such remark.
 */
export function findDropped(title: string): Mark | undefined {
  if (title.startsWith('⏸')) return markOfRemark('on hold');
  const remarks = REMARKS.flatMap((pattern) => [...title.matchAll(pattern)]);
  const clauses = remarks.flatMap(([, remark = '']) =>
    // A single word further on may be one of a list, as in `(queued, skipped, failed)`.
    remark.split(/[,;] */).filter((clause, at) => at === 0 || clause.includes(' ')),
  );
  return clauses.map(markOfRemark).find(Boolean);
}

/** The mark of a section that is headed "Out of scope", or of one within such a section. */
export function findDroppedAbove(heading: Heading | undefined): Mark | undefined {
  if (!heading) return undefined;
  const words = plainText(heading.source);
  return (
    markOfRemark(words) ??
    (heading.level > 1 ? findDropped(words) : undefined) ??
    findDroppedAbove(heading.parent)
  );
}

/** The mark for an item that is directly under "Completed tasks", or anywhere under "Out of scope". */
export function findMarkAbove(heading: Heading | undefined): Mark | undefined {
  const words = plainText(heading?.source ?? '').replace(/ (?:phases|work|tasks)$/i, '');
  return saysDone(words) ? DONE : findDroppedAbove(heading);
}

/** The mark for a remark that says only that the work is not wanted now. */
function markOfRemark(remark: string): Mark | undefined {
  const words = remark.replace(/^\P{L}+|[^\p{L}\p{N}]+$/gu, '');
  return DROPPED.test(words)
    ? { reason: `marked "${words.toLowerCase()}"`, isSetAside: true }
    : undefined;
}

/** Whether some words say that work is done, with no reservation. */
export function saysDone(words: string): boolean {
  return DONE_STATUS.test(words.trim()) && !NOT_QUITE.test(words);
}

export function withoutMarks(title: string): string {
  return title
    .replace(DONE_MARK, '')
    .replace(CLOSING_WORD, '')
    .replace(/\((?:in progress|not started|pending)\)/gi, '');
}

/** Reads a line such as `**Status:** Complete`. `column` is where its value begins, if that may be replaced. */
export function readStatus(
  line: string,
): { column?: number; value: string; mark?: Mark } | undefined {
  const [, label, value = ''] = STATUS_LINE.exec(line.slice(0, 1000)) ?? [];
  if (label === undefined) return undefined;
  const mark = saysDone(value)
    ? { reason: 'its status says that it is done' }
    : markOfRemark(value);
  if (mark) return { value, mark: { ...mark, isImplied: true } };
  if (OPEN_STATUS.test(value)) return { column: label.length, value };
  return NOT_QUITE.test(value) ? { value } : undefined;
}

export function isTicked({ status, sign }: Box): boolean {
  return status === 'done' || new RegExp(TICK, 'u').test(sign);
}

/** Whether a box stands for work that is still to be done. */
export function isOpen(box: Box): boolean {
  return !isTicked(box) && !box.isOptional && !findDropped(box.title);
}
