import { IterateError } from '@ci/schema';

/** An error response from the forge that a retry would not change. */
export class Refusal extends IterateError {
  readonly status: number;

  constructor(status: number, message: string, rights = '') {
    super('FORGE_REFUSED', message, { hint: remedyFor(status, message, rights) });
    this.status = status;
  }
}

export const ACTIONS_SETTING =
  'In the repository\'s Settings, under Actions and General, turn on "Allow GitHub Actions to create and approve pull requests".';

/** `rights` are those that GitHub says the call needs, as in `statuses=read`. */
function remedyFor(status: number, message: string, rights: string): string {
  if (/Actions is not permitted/.test(message)) return `${ACTIONS_SETTING} Or use another token.`;
  if (status === 401)
    return "The token is wrong, or has expired, as an App's does after an hour. Give a new one.";
  if (status === 403 && rights)
    return `Give the token this permission: ${rights.replaceAll('=', ': ').replaceAll(';', ' or')}.`;
  return [403, 404].includes(status)
    ? 'Check forge.repo, and that the token may write the contents, issues and pull requests of that repository.'
    : 'Put that right on the forge, then run the same command again.';
}

/** Returns a `catch` handler that gives `fallback` for a refusal with one of these statuses. */
export function orElse<Value>(statuses: number[], fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Refusal && statuses.includes(error.status)) return fallback;
    throw error;
  };
}
