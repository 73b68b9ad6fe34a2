import { listSome } from '@ci/schema';
import { idKey, titleKey } from './ids.js';
import { type Block, listUnder, plainText } from './markdown.js';
import type { Problems } from './problems.js';
import { englishKeywordOf, type Reference, readReferences } from './references.js';

/** The parts of a phase by which a dependency line can name it. */
type Named = Name & { title: string; subPhases: Name[] };
type Name = { keyword: string; id: string };

/** A line, or a label with a list under it, that says what a phase depends on. */
export interface Declaration {
  line: number;
  lastLine: number;
  value: string;
  /**
   * Whether to warn if the line names no phase. That holds for `Depends on:`, but `Dependencies:`
   * often lists libraries.
   */
  expectsPhases: boolean;
}

const MAY_HOLD_LABEL = /d[eé]pend|requi|blocked|abhängig|зависи|依/i;
const LABEL =
  /(?:^[^\p{L}\p{N}]*|[|·•] ?)(depends(?: (?:up)?on)?|dependenc(?:y|ies)|(?:prerequisites?|requires|blocked by)(?=\W+(?:phase|task|step)s? )|depende de|depend[eê]ncias|dépend de|abhängig von|зависит от|зависимости|依赖|依存)(?: ?[:：|] ?|$| (?=(?:phase|task|step)s? ))([^|·•]*)/iu;

/** The dependency lines among a phase's blocks. */
export function findDeclarations(blocks: Block[]): Declaration[] {
  return blocks.flatMap(({ kind, line, source }, index) => {
    if ((kind !== 'text' && kind !== 'heading') || !MAY_HOLD_LABEL.test(source)) return [];
    // A bold label counts in the middle of a line too.
    const text = plainText(source.slice(Math.max(0, source.search(/\*\*depends on:?\*\*/i))));
    const [, label, inline = ''] = LABEL.exec(text) ?? [];
    // In a wrapped sentence, a line may happen to begin with these words.
    if (!label || (/^[a-z]/.test(label) && !text.includes(':'))) return [];

    const next = blocks[index + 1];
    const isOwnLine = next?.kind === 'text' && (kind === 'heading' || next.line === line + 1);
    if (isOwnLine && !next.startsItem && /(?:,|\band)$/.test(inline)) {
      const value = `${inline} ${plainText(next.source)}`;
      return { line, lastLine: next.line, value, expectsPhases: true };
    }
    const items = listUnder(blocks, index);
    const below = inline !== '' ? [] : items.length === 0 && isOwnLine ? [next] : items;
    const values = [inline, ...below.map((it) => plainText(it.source).replace(/^\[.\] /, ''))];
    const lastLine = below.at(-1)?.line ?? line;
    const expectsPhases = / on$/i.test(label) && inline !== '';
    return values.filter(Boolean).map((value) => ({ line, lastLine, value, expectsPhases }));
  });
}

/** Turns what phases declare into the ids that they wait for. */
export class DependencyResolver {
  readonly #phases: Named[];
  readonly #problems: Problems;
  readonly #keywords: Set<string>;
  readonly #byId = new Map<string, number>();
  readonly #bySubPhase = new Map<string, number>();
  readonly #byTitle = new Map<string, number>();

  constructor(phases: Named[], problems: Problems) {
    this.#phases = phases;
    this.#problems = problems;
    this.#keywords = new Set(phases.map(({ keyword }) => englishKeywordOf(keyword)));
    for (const [index, { id, title, subPhases }] of phases.entries()) {
      this.#byId.set(idKey(id), index);
      if (titleKey(title) !== '') this.#byTitle.set(titleKey(title), index);
      for (const sub of subPhases) this.#bySubPhase.set(idKey(`${sub.keyword} ${sub.id}`), index);
    }
  }

  /** The ids that the phase at `index` depends on, or undefined if its declarations name no phase. */
  resolve(index: number, declarations: Declaration[]): string[] | undefined {
    const declared = declarations.flatMap(({ line, value, expectsPhases }) => {
      const found = readReferences(value, this.#phases[index]?.keyword)
        .map((reference) => this.#find(reference, index, line))
        .filter((it) => it !== undefined);
      if (found.length === 0 && expectsPhases)
        this.#problems.warn(line, `"${value}" names no phase, so it does not change the order`);
      return found;
    });
    if (declared.length === 0) return undefined;
    return [...new Set(declared.flat())].flatMap((position) => this.#phases[position]?.id ?? []);
  }

  /** The positions of the phases that a reference names, or undefined if it names something else. */
  #find(reference: Reference, index: number, line: number): number[] | undefined {
    switch (reference.kind) {
      case 'none':
        return [];
      case 'previous':
        return [index - 1];
      case 'all-before':
        return range(0, index - 1);
      case 'words': {
        const position = this.#byTitle.get(titleKey(reference.text));
        return position === undefined || position >= index ? undefined : [position];
      }
      case 'id':
        return this.#findSpan(reference, index, line);
    }
  }

  #findSpan(
    { keyword, id, upTo, isSure }: Extract<Reference, { kind: 'id' }>,
    index: number,
    line: number,
  ): number[] | undefined {
    const isOurs = keyword === undefined || this.#keywords.has(keyword);
    const hyphenated = this.#byId.get(idKey(`${id}-${upTo}`));
    if (isOurs && hyphenated !== undefined) return [hyphenated];
    if (!isOurs || !this.#byId.has(idKey(id))) {
      const owner = this.#bySubPhase.get(idKey(`${keyword ?? 'task'} ${id}`));
      if (owner !== undefined && owner !== index && (isOurs || id.includes('.'))) return [owner];
      if (!isOurs || !isSure || owner === index) return undefined;
    }

    const first = this.#position(id, index, line);
    const isRange = upTo !== undefined && /^\d/.test(upTo) === /^\d/.test(id);
    if (!isRange) return [first];
    const last = this.#position(upTo, index, line);
    return range(Math.min(first, last), Math.max(first, last));
  }

  /**
   * The position of the phase with that id. If there is none, it records a warning or an error, and
   * returns -1.
   */
  #position(id: string, index: number, line: number): number {
    const position = this.#byId.get(idKey(id));
    if (position !== undefined) return position;
    const { keyword, id: own } = this.#phases[index] ?? {};
    const missing = `${keyword} ${own} depends on ${keyword} ${id}, which is not in the plan`;
    if (isBelow(id, this.#phases[0]?.id ?? '')) {
      this.#problems.warn(line, `${missing}. It is taken for earlier work, and not waited for`);
    } else {
      const ids = this.#phases.slice(0, 12).map((it) => it.id);
      const known = listSome(ids, ids.length, this.#phases.length);
      this.#problems.add(line, missing, `Name a phase that it has (${known}), or write "none".`);
    }
    return -1;
  }
}

function isBelow(id: string, first: string): boolean {
  const isSameKind = /^\d/.test(id) === /^\d/.test(first);
  // `2B` is part of a phase 2 that came before `2.5`.
  const whole = id.replace(/(?<=\d)[a-z]$/i, '');
  return isSameKind && whole.localeCompare(first, 'en', { numeric: true }) < 0;
}

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
