import * as z from 'zod/mini';

const FIELDS = ['subject', 'heading', 'title', 'id', 'name', 'summary', 'proof'] as const;
const PLACEHOLDER = /\{\{\s*(.*?)\s*\}\}/g;

type Field = (typeof FIELDS)[number];

export const commitTemplate = z.string().check(
  z.regex(/\S/, 'must not be empty'),
  z.refine(
    (text) => [...text.matchAll(PLACEHOLDER)].every(([, it]) => FIELDS.includes(it as Field)),
    `expected only the placeholders ${FIELDS.map((it) => `{{${it}}}`).join(', ')}`,
  ),
);

/** Fills in a commit template. A placeholder inside a value is not expanded. */
export function fillCommitTemplate(template: string, values: Record<Field, string>): string {
  return template.replace(PLACEHOLDER, (_, field: Field) => values[field]);
}
