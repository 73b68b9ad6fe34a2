import { IterateError } from '@ci/schema';

const MOST_LISTED = 10;

/** Gathers what is wrong with a plan, so that all of it can be said at once. Lines count from 0. */
export class Problems {
  readonly warnings: string[] = [];
  readonly #file: string;
  readonly #errors: { message: string; remedy: string }[] = [];

  constructor(file: string) {
    this.#file = file;
  }

  warn(line: number, message: string): void {
    this.warnings.push(`${this.#file}:${line + 1}: ${message}`);
  }

  add(line: number, message: string, remedy: string): void {
    this.#errors.push({ message: `${this.#file}:${line + 1}: ${message}`, remedy });
  }

  throwIfAny(): void {
    if (this.#errors.length === 0) return;
    const listed = this.#errors.slice(0, MOST_LISTED);
    const more = this.#errors.length - listed.length;
    const lines = [...listed.map((it) => it.message), ...(more > 0 ? [`and ${more} more`] : [])];
    const hint = [...new Set(listed.map(({ remedy }) => remedy))].join(' ');
    throw new IterateError('INVALID_PLAN', lines.join('\n  '), { hint });
  }
}
