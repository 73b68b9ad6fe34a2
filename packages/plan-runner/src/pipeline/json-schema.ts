import { isRecord } from '@ci/schema';
import { Ajv, type ErrorObject } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';

const MAX_PROBLEMS = 30;

const compiled = new Map<string, (value: unknown) => string[]>();

/**
 * Returns a function that lists the ways in which a value violates a JSON Schema of draft 7, 2019
 * or 2020.
 * @throws Error if the schema is not valid. No remote schema is fetched.
 */
export function compileSchema(schema: unknown): (value: unknown) => string[] {
  if (!isRecord(schema)) throw new Error('it must be an object');
  const key = JSON.stringify(schema);
  const known = compiled.get(key);
  if (known) return known;

  // The draft is chosen here, so that any spelling of the `$schema` URL will do.
  const { $schema, $async: _async, ...rest } = schema;
  const draft = typeof $schema === 'string' ? $schema : key.includes('"prefixItems"') ? '2020' : '';
  const Validator = draft.includes('2020') ? Ajv2020 : draft.includes('2019') ? Ajv2019 : Ajv;
  const ajv = new Validator({ allErrors: true, strict: false, logger: false });
  formats.default(ajv);
  const validate = ajv.compile(rest);
  const check = (value: unknown): string[] =>
    validate(value) ? [] : (validate.errors ?? []).slice(0, MAX_PROBLEMS).map(describe);
  compiled.set(key, check);
  return check;
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
  return `${instancePath || 'The top level'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`;
}
