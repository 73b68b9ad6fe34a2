import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';

interface Schema {
  $ref?: string;
  type?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
}

/** One call of GitHub's REST API, as its OpenAPI description has it. */
export interface Call {
  method: string;
  path: string;
  status: number;
  query: Schema;
  body?: Schema;
  reply: Schema;
}

// scripts/trim-github-api.ts writes this file.
const { calls, definitions } = JSON.parse(
  readFileSync(join(import.meta.dirname, 'github-api.json'), 'utf8'),
) as {
  calls: Call[];
  definitions: Record<string, Schema>;
};
const ajvs = {
  query: new Ajv({ strict: false, coerceTypes: true }),
  json: new Ajv({ strict: false }),
};
const validators = new Map<Schema, ReturnType<Ajv['compile']>>();

/** The described call that a request is, with the values in its path. */
export function findCall(
  method: string,
  path: string,
): { call: Call; values: string[] } | undefined {
  for (const call of calls.filter((it) => it.method === method)) {
    const [match, ...values] =
      new RegExp(`^${call.path.replace(/\{\w+\}/g, '([^/]+)')}$`).exec(path) ?? [];
    if (match) return { call, values };
  }
  return undefined;
}

export function findMismatch(
  schema: Schema,
  value: unknown,
  kind: 'query' | 'json' = 'json',
): string | undefined {
  const validate = validators.get(schema) ?? ajvs[kind].compile({ ...schema, definitions });
  validators.set(schema, validate);
  return validate(value) ? undefined : ajvs[kind].errorsText(validate.errors);
}

/** A value with a blank for each field that the schema requires and it lacks. */
export function withRequired(schema: Schema = {}, value?: unknown): unknown {
  if (value === null) return null;
  if (schema.$ref)
    return withRequired(definitions[schema.$ref.replace('#/definitions/', '')], value);
  if (schema.anyOf) {
    const isNull = value === undefined && schema.anyOf.some(({ type }) => type === 'null');
    const fitting = schema.anyOf.find(({ type }) => type === typeof value) ?? schema.anyOf[0];
    return isNull ? null : withRequired(fitting, value);
  }
  if (schema.allOf)
    return schema.allOf.reduce<unknown>((filled, it) => withRequired(it, filled), value);
  if (schema.type === 'array')
    return ((value ?? []) as unknown[]).map((it) => withRequired(schema.items, it));
  if (schema.type !== 'object')
    return (
      value ?? schema.enum?.[0] ?? { string: '', boolean: false }[schema.type ?? 'string'] ?? 0
    );
  const given = (value ?? {}) as Record<string, unknown>;
  const keys = [
    ...(schema.required ?? []),
    ...Object.keys(given).filter((key) => given[key] !== undefined),
  ];
  return Object.fromEntries(
    keys.map((key) => [key, withRequired(schema.properties?.[key], given[key])]),
  );
}
