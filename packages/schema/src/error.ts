const BRAND = Symbol.for('claude-iterate.error');

/** The base of every error that claude-iterate throws on purpose. */
export class IterateError extends Error {
  /** A stable code for programs to switch on. */
  readonly code: string;
  /** What a person can do about the error. */
  readonly hint: string;

  constructor(code: string, message: string, options: { hint: string; cause?: unknown }) {
    super(message, 'cause' in options ? { cause: options.cause } : undefined);
    this.name = new.target.name;
    this.code = code;
    this.hint = options.hint;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /**
   * Several copies of a package may be installed at once. This makes `instanceof` true for the
   * errors of all of them, for this class and for its subclasses.
   */
  static override [Symbol.hasInstance](value: unknown): boolean {
    if (!(value instanceof Error && BRAND in value)) return false;
    return (
      this === IterateError ||
      value.name === this.name ||
      Function.prototype[Symbol.hasInstance].call(this, value)
    );
  }
}

const SYSTEM_HINTS: Record<string, string> = {
  EACCES: 'Check the permissions of that path.',
  EPERM: 'Check the permissions of that path.',
  EROFS: 'Move the project to a disk that can be written.',
  ENOSPC: 'Free some disk space, then run the command again.',
  EDQUOT: 'Free some disk space, then run the command again.',
  EFBIG: 'Raise the limit on file size, then run the command again.',
  ENOENT: 'Check that the path still exists.',
  ENOTDIR: 'A file stands where a folder is needed. Move it away.',
  EEXIST: 'A file stands where a folder is needed. Move it away.',
  EISDIR: 'A folder stands where a file is needed. Move it away.',
};

/** The code of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** Converts anything that was thrown into an error with a code and a hint. */
export function toIterateError(error: unknown): IterateError {
  if (error instanceof IterateError) return error;
  const code = errorCode(error) ?? 'UNEXPECTED';
  const hint = SYSTEM_HINTS[code] ?? originOf(error);
  const message = error instanceof Error ? error.message : String(error);
  return new IterateError(code, message, { hint, cause: error });
}

/**
 * Says where an unexpected error was thrown. A run returns its error as a value, so this hint is
 * all that remains of the stack.
 */
function originOf(error: unknown): string {
  const frames = (error instanceof Error && error.stack?.match(/^ +at .*/gm)) || [];
  const where = frames
    .slice(0, 2)
    .map((it) => it.trim())
    .join(', ');
  return where ? `It was not expected, and was thrown ${where}` : 'It was not expected.';
}
