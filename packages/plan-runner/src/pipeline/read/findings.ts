import { IterateError } from '@ci/schema';

const MAX_LISTED = 100;

/** Collects the errors and warnings about a pipeline's files, so that all can be reported at once. */
export class Findings {
  readonly warnings = new Set<string>();
  readonly #errors = new Set<string>();

  /** `where` is a file and a line. */
  add(where: string, message: string): void {
    this.#errors.add(`${where}: ${message}`);
  }

  warn(where: string, message: string): void {
    const isListed = this.warnings.size < MAX_LISTED;
    this.warnings.add(isListed ? `${where}: ${message}` : 'There are more warnings than these.');
  }

  throwIfAny(): void {
    if (this.#errors.size > 0) throw this.toError();
  }

  toError(): IterateError {
    const errors = [...this.#errors].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    const more = errors.length > MAX_LISTED ? [`and ${errors.length - MAX_LISTED} more`] : [];
    return new IterateError(
      'INVALID_PIPELINE',
      [...errors.slice(0, MAX_LISTED), ...more].join('\n  '),
      {
        hint: 'Nothing was run. Correct that, and check it with --dry-run.',
      },
    );
  }
}
