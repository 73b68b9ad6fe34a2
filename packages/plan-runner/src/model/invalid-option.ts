import { IterateError } from '@ci/schema';

export function invalidOption(message: string, hint: string): IterateError {
  return new IterateError('INVALID_OPTION', message, { hint });
}
