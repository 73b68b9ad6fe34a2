import { isRecord } from '@ci/schema';
import leven from 'leven';
import type { Findings } from './findings.js';

export type Path = (string | number)[];

interface File {
  findings: Findings;
  /** The file's name and the line of a path in it. */
  locate(path: Path): string;
}

/**
 * One value in a YAML file. Reading it as the wrong type records a finding and returns undefined,
 * so that the rest can still be read. It tracks which keys were read, so that none is silently
 * ignored.
 */
export class Field {
  readonly value: unknown;
  readonly #path: Path;
  readonly #file: File;
  readonly #asked = new Set<string>();

  constructor(value: unknown, path: Path, file: File) {
    this.value = value ?? undefined;
    this.#path = path;
    this.#file = file;
  }

  get isGiven(): boolean {
    return this.value !== undefined;
  }

  /** The field's name as the file has it, such as `handover.contract.type`. */
  get name(): string {
    const own = this.#path.slice(this.#path.findLastIndex((part) => typeof part === 'number') + 1);
    return own.length > 0 ? own.join('.') : `An item of ${String(this.#path.at(-2))}`;
  }

  fail(message: string): undefined {
    this.#file.findings.add(this.#file.locate(this.#path), message);
    return undefined;
  }

  warn(message: string): void {
    this.#file.findings.warn(this.#file.locate(this.#path), message);
  }

  get(key: string): Field {
    this.#asked.add(key);
    if (this.isGiven && !isRecord(this.value)) this.fail(`${this.name} must hold keys and values.`);
    const value =
      isRecord(this.value) && Object.hasOwn(this.value, key) ? this.value[key] : undefined;
    return new Field(value, [...this.#path, key], this.#file);
  }

  keys(): string[] {
    return isRecord(this.value) ? Object.keys(this.value) : [];
  }

  required(): this {
    const isBlank = typeof this.value === 'string' && this.value.trim() === '';
    if (!this.isGiven || isBlank) this.fail(`${this.name} is missing.`);
    return this;
  }

  /** The items of a list. A single value counts as a list of one. */
  list(): Field[] {
    if (!Array.isArray(this.value)) return this.isGiven ? [this] : [];
    return this.value.map((item, index) =>
      new Field(item, [...this.#path, index], this.#file).required(),
    );
  }

  text(): string | undefined {
    const { value } = this;
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    if (typeof value !== 'string') return this.#expected('text');
    return value.includes('\0') ? this.#expected('text with no NUL character') : value;
  }

  flag(): boolean | undefined {
    const word = typeof this.value === 'object' ? '' : (this.text() ?? '');
    return /^(true|yes|on|false|no|off)$/i.test(word)
      ? /^(t|y|on)/i.test(word)
      : this.#expected('true or false');
  }

  number({ least, isWhole }: { least: number; isWhole: boolean }): number | undefined {
    const number = typeof this.value === 'string' ? Number(this.value.trim() || 'x') : this.value;
    if (
      typeof number === 'number' &&
      number >= least &&
      (isWhole ? Number.isInteger : Number.isFinite)(number)
    )
      return number;
    return this.#expected(isWhole ? `a whole number, ${least} or more` : 'a number above 0');
  }

  /** The choice that the value matches, ignoring case, hyphens and underscores. */
  oneOf<const Choice extends string>(...choices: Choice[]): Choice | undefined {
    const plain = (word: string): string => word.toLowerCase().replace(/[-_]/g, '');
    const given = typeof this.value === 'string' ? plain(this.value) : undefined;
    return choices.find((it) => plain(it) === given) ?? this.#expected(choices.join(' or '));
  }

  /**
   * Reports the keys that were never read. Each is a warning, or an error if it looks misspelt or
   * is in `fatal`. Keys in `harmless` do not affect the work, and are not reported.
   */
  finish({
    harmless = [],
    fatal = [],
  }: {
    harmless?: string[];
    fatal?: string[] | 'all';
  } = {}): void {
    const known = [...this.#asked];
    for (const key of this.keys().filter(
      (it) => !known.includes(it) && !harmless.includes(it) && !it.startsWith('x-'),
    )) {
      const field = this.get(key);
      const meant = known.find(
        (it) => it.length > 3 && leven(it, key.toLowerCase()) <= (it.length > 6 ? 2 : 1),
      );
      if (meant) field.fail(`${field.name} is not known. Is it meant to be ${meant}?`);
      else if (fatal === 'all' || fatal.includes(key))
        field.fail(
          `${field.name} is not supported, and ignoring it would change the result. The keys here are ${known.join(', ')}.`,
        );
      else field.warn(`${field.name} is not supported, and is ignored`);
    }
  }

  #expected(what: string): undefined {
    const found = typeof this.value === 'string' ? `, not '${this.value.slice(0, 40)}'` : '';
    return this.isGiven ? this.fail(`${this.name} must be ${what}${found}.`) : undefined;
  }
}
