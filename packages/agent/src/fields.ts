import * as z from 'zod/mini';

/** Fields come and go between a client's versions, so a missing or malformed field reads as absent. */
export function maybe<Schema extends z.ZodMiniType>(
  schema: Schema,
): z.ZodMiniCatch<z.ZodMiniOptional<Schema>> {
  return z.catch(z.optional(schema), undefined);
}

export const text = maybe(z.string());
export const amount = maybe(z.number().check(z.gte(0)));

/** Returns undefined for a line that is not JSON, or does not fit the schema. */
export function parseLine<Value>(schema: z.ZodMiniType<Value>, line: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}
