import type * as z from 'zod/mini';
import { journalEventSchema, type RunEvent } from './events.js';
import { exact, timestamp } from './fields.js';
import { isRecord } from './problems.js';

type Schema = z.core.$ZodType;

/**
 * Rewrites every string of an event, apart from those that its schema marks as exact or as one of a
 * fixed set. A field that the schema does not know counts as free text.
 */
export function mapFreeText<Event extends RunEvent>(
  event: Event,
  rewrite: (text: string) => string,
): Event {
  if (event.type === 'activity') return { ...event, text: rewrite(event.text) };

  function visit(value: unknown, wrapped: Schema | undefined): unknown {
    const schema = wrapped && resolve(wrapped, value);
    const def = schema && definitionOf(schema);
    if (schema === exact || schema === timestamp) return value;
    if (def?.type === 'enum' || def?.type === 'literal') return value;
    if (typeof value === 'string') return rewrite(value);
    if (Array.isArray(value))
      return value.map((item) => visit(item, def?.type === 'array' ? def.element : undefined));
    if (!isRecord(value)) return value;
    const schemaOf = (key: string): Schema | undefined =>
      def?.type === 'object' ? def.shape[key] : def?.type === 'record' ? def.valueType : undefined;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, visit(item, schemaOf(key))]),
    );
  }
  return visit(event, journalEventSchema) as Event;
}

/** Looks through wrappers and discriminated unions to the schema that describes this value. */
function resolve(schema: Schema, value: unknown): Schema {
  const def = definitionOf(schema);
  if (def.type === 'lazy') return resolve((schema as z.core.$ZodLazy)._zod.innerType, value);
  if (def.type === 'optional' || def.type === 'nullable') return resolve(def.innerType, value);
  if (def.type !== 'union' || !('discriminator' in def) || !isRecord(value)) return schema;
  const key = String(def.discriminator);
  return def.options.find((it) => it._zod.propValues?.[key]?.has(String(value[key]))) ?? schema;
}

function definitionOf(schema: Schema): z.core.$ZodTypes['_zod']['def'] {
  return (schema as z.core.$ZodTypes)._zod.def;
}
