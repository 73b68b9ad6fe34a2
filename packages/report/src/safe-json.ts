import { printable, type Redact } from '@ci/files';

/** Serializes a value as JSON, with secrets redacted and misleading control characters removed. */
export function toSafeJson(value: unknown, redact: Redact): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'string' ? redact(printable(item)) : item,
  );
}

export function toSafeValue<Value>(value: Value, redact: Redact): Value {
  return JSON.parse(toSafeJson(value, redact)) as Value;
}
