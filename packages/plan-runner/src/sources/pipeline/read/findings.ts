import { IterateError } from '@ci/schema';

const MOST_LISTED = 100;

/** Gathers what is wrong in a pipeline's files, so that all of it can be said at once. */
export class Findings {
  readonly warnings = new Set<string>();
  readonly #errors = new Set<string>();

  /** `where` is a file and a line. */
  add(where: string, message: string): void {
    this.#errors.add(`${where}: ${message}`);
  }

  warn(where: string, message: string): void {
    const isListed = this.warnings.size < MOST_LISTED;
    this.warnings.add(isListed ? `${where}: ${message}` : 'There are more warnings than these.');
  }

  throwIfAny(): void {
    if (this.#errors.size > 0) throw this.toError();
  }

  toError(): IterateError {
    const errors = [...this.#errors].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    const more = errors.length > MOST_LISTED ? [`and ${errors.length - MOST_LISTED} more`] : [];
    return new IterateError(
      'INVALID_PIPELINE',
      [...errors.slice(0, MOST_LISTED), ...more].join('\n  '),
      {
        hint: 'Nothing was run. Correct that, and check it with --dry-run.',
      },
    );
  }
}
