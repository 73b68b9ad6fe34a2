import * as z from 'zod/mini';

export const count = z.int().check(z.gte(0));
export const positiveCount = z.int().check(z.gte(1));
export const amount = z.number().check(z.gte(0));

/** A string in an event that the engine reads back, such as an id. Redaction must not change it. */
export const exact = z.string();

export const timestamp = z
  .string()
  .check(z.refine((text) => !Number.isNaN(Date.parse(text)), 'expected an ISO 8601 time'));

/** An object whose keys are all optional. */
export function section<Shape extends z.core.$ZodShape>(
  shape: Shape,
): z.ZodMiniObject<{ [Key in keyof Shape]: z.ZodMiniOptional<Shape[Key]> }> {
  return z.object(
    Object.fromEntries(Object.entries(shape).map(([key, value]) => [key, z.optional(value)])),
  ) as ReturnType<typeof section<Shape>>;
}

/** The fields of a lazy object, to spread into another. */
export function fieldsOf<Shape extends z.core.$ZodShape>(
  schema: z.ZodMiniLazy<z.ZodMiniObject<Shape>>,
): Shape {
  return schema.def.getter().shape;
}
