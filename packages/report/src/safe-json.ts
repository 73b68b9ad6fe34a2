import { printable, type Redact } from '@ci/files';

/** JSON in which no text holds a secret, or a character that would make it read otherwise than it is. */
export function toSafeJson(value: unknown, redact: Redact): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'string' ? redact(printable(item)) : item,
  );
}

export function madeSafe<Value>(value: Value, redact: Redact): Value {
  return JSON.parse(toSafeJson(value, redact)) as Value;
}
