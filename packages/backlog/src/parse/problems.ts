import { IterateError, shellJoin } from '@ci/schema';

const MAX_LISTED = 10;
const SPLIT = 'Split it into several plans.';

export const MAX_PHASES = 5000;
export const MAX_LINES = 100_000;

// These counts can grow with the square of the file's size, as when every phase depends on all
// before it.
export const MAX_DEPENDENCIES = 1_000_000;
export const MAX_CHECKS = 500_000;

/** Collects a plan's errors and warnings, so that all can be reported at once. Lines count from 0. */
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

  refuseIfPast(most: number, count: number, what: string, hint = SPLIT): void {
    if (count <= most) return;
    const message = `${this.#file} has more than the limit of ${most.toLocaleString('en')} ${what}`;
    throw new IterateError('INVALID_PLAN', message, { hint });
  }

  throwIfAny(): void {
    if (this.#errors.length === 0) return;
    const listed = this.#errors.slice(0, MAX_LISTED);
    const more = this.#errors.length - listed.length;
    const lines = [...listed.map((it) => it.message), ...(more > 0 ? [`and ${more} more`] : [])];
    const hint = [...new Set(listed.map(({ remedy }) => remedy)), offerDraft(this.#file)].join(' ');
    throw new IterateError('INVALID_PLAN', lines.join('\n  '), { hint });
  }
}

/** The hint for any file that cannot be read as it is: have a plan drafted from it. */
export function offerDraft(file: string): string {
  const out = file === 'PLAN.md' ? ['--out', 'PLAN.draft.md'] : [];
  const command = shellJoin(['claude-iterate', 'plan', 'draft', '--from', file, ...out]);
  return `Or have a plan made of it: ${command}`;
}
