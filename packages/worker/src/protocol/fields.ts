import * as z from 'zod/mini';

export const text = z.string();
export const texts = z.array(text);
export const number = z.number();

export const gitId = text.check(z.regex(/^([\da-f]{40}|[\da-f]{64})$/, 'expected a git id'));
/** A name that is safe to use in a ref, a Redis key or a file name. */
export const plainName = text.check(z.regex(/^\w[\w-]*$/, 'expected a plain name'));
export const hiddenRef = text.check(
  z.regex(/^refs\/claude-iterate\/jobs(\/[\w-]+)+$/, 'expected a hidden ref'),
);
export const relativePath = text.check(
  z.refine((it) => !/^\/|(^|\/)\.\.(\/|$)/.test(it), 'expected a path within the folder'),
);

/**
 * Parses and validates JSON text. Returns the value, or an error that says why the text does not
 * match the schema.
 */
export function parse<Value>(schema: z.ZodMiniType<Value>, json: string): Value | Error {
  try {
    const { data, error } = schema.safeParse(JSON.parse(json));
    const [issue] = error?.issues ?? [];
    return issue ? new Error(`${issue.path.join('.')}: ${issue.message}`) : (data as Value);
  } catch {
    return new Error('it is not JSON');
  }
}
