import { HAN_NUMBER, ID, inDigits } from './ids.js';

/** What a dependency line names. */
export type Reference =
  | { kind: 'none' | 'all-before' | 'previous' }
  /** `isSure` is false for a number that may be something else, as in `Phase 1 and 2 new tables`. */
  | { kind: 'id'; keyword?: string; id: string; upTo?: string; isSure: boolean }
  | { kind: 'words'; text: string };

const KEYWORD = String.raw`\b(phase|task|step)s?(?: #?|(?=\d))`;
const SPAN = String.raw`(${ID})(?: ?(?:--?|[–—]|\.\.+|to|through) ?(?:(?:phase|task|step) )?(${ID}))?`;
const NAMED = new RegExp(KEYWORD + SPAN, 'giu');
const BARE = new RegExp(`^#?${SPAN}(.*)$`, 'iu');

const NONE =
  /^(?:(?:none|nothing|n\/a|ningun[ao]|nenhuma?|aucune?|keine)\b|нет\.?$|[无無]$|なし|no (?:dependencies|other phases?)\b|(?:no|[-–—])\.?$)/i;
const ALL_BEFORE =
  /^all(?: (?:of )?(?:the )?(?:previous|prior|earlier|preceding|above)\b|(?: phases| tasks| steps)?$)/i;
const PREVIOUS = /^(?:the )?(?:previous|prior|preceding)(?: phase| task| step|$)/i;

/**
 * From the clause with one of these words onwards, the line is about what the phase does not wait
 * for.
 */
const REMARK = /\b(?:parallel|concurrently|alongside|independent(?:ly)? of|blocks|enables|not)\b/i;

/**
 * The English keyword that references use for a plan's phases. Any word but `task` or `step`
 * becomes `phase`.
 */
export function englishKeywordOf(keyword: string): string {
  return /^(?:task|step)$/i.test(keyword) ? keyword.toLowerCase() : 'phase';
}

/** Reads what follows `Depends on:`, in a plan whose phases have that word. Pure. */
export function readReferences(value: string, word = 'phase'): Reference[] {
  const ownWord = new RegExp(
    String.raw`(?<![\p{sc=Latin}\p{sc=Cyrillic}])${word}(?:e?s)? ?(\d|${HAN_NUMBER}|(?<= )[A-Z]\b)`,
    'giu',
  );
  // In `M1`, the letter is part of the id.
  const isInId = /^[a-z]{1,3}$/i.test(word) && !value.includes(`${word} `);
  const translated = isInId
    ? value
    : value.replace(ownWord, (_, id: string) => `${englishKeywordOf(word)} ${inDigits(id)}`);
  const text = withoutParentheses(translated.replace(/[、，]/g, ', ')).trim();
  if (NONE.test(text.replace(/^[^\p{L}\p{N}–—-]+/u, ''))) return [{ kind: 'none' }];

  const references: Reference[] = [];
  let keyword: string | undefined;
  for (const clause of text.split(/[,;&+/]|\.(?: |$)|\b(?:and|but)\b/i).map((it) => it.trim())) {
    const isRemark = REMARK.test(clause);
    // `Phase 2 - runs in parallel with Phase 3` still names Phase 2.
    const item = isRemark
      ? (/^(.*?)(?: [-–—] |: | which | that )/.exec(clause)?.[1] ?? '')
      : clause;
    const named = [...item.matchAll(NAMED)];
    const [, id, upTo, rest] = BARE.exec(item) ?? [];
    if (!REMARK.test(item) && named.length > 0) {
      for (const match of named) {
        keyword = match[1]?.toLowerCase();
        references.push({ kind: 'id', keyword, id: match[2] ?? '', upTo: match[3], isSure: true });
      }
    } else if (ALL_BEFORE.test(item)) references.push({ kind: 'all-before' });
    else if (PREVIOUS.test(item)) references.push({ kind: 'previous' });
    else if (id && (keyword || rest === '')) {
      const isSure = rest === '' && /^\d/.test(id) && !references.some((it) => it.kind === 'words');
      references.push({ kind: 'id', keyword, id, upTo, isSure });
    } else if (item !== '') references.push({ kind: 'words', text: item });
    if (isRemark) break;
  }
  return references;
}

function withoutParentheses(text: string): string {
  let depth = 0;
  let kept = '';
  for (const character of text.replaceAll('`', '')) {
    if (character === '(') depth += 1;
    else if (character === ')') depth = Math.max(0, depth - 1);
    else if (depth === 0) kept += character;
  }
  return kept.replace(/ +/g, ' ');
}
