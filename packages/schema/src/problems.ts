import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';

/**
 * Lists what is wrong with `value`, each problem under its key. No format here transforms its
 * input, so a value without problems is used as it is, and keeps the keys that we do not know.
 */
export function findProblems(schema: z.ZodMiniType, value: unknown): string[] {
  if (z.validate(schema, value)) return [];
  const issues = schema.safeParse(value, { error: en().localeError }).error?.issues ?? [];
  return issues.map(({ path, message }) => {
    const problem = message.replace(/^Invalid (input|option): /, '');
    return path.length > 0 ? `${path.join('.')}: ${problem}` : problem;
  });
}

/** Whether `value` is what JSON calls an object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
