import { IterateError } from '@ci/schema';

const LONGEST_NAME = 255;

/** Whether a workspace or a template may have this name. Such a name cannot lead out of its folder. */
export function isName(name: string): boolean {
  return /^[\w-]+$/.test(name) && name.length <= LONGEST_NAME;
}

export function assertName(
  name: string,
  of: 'workspace' | 'template' | 'supervisor' = 'workspace',
): void {
  if (isName(name)) return;
  const example = name.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '') || 'my-task';
  throw new IterateError(
    'INVALID_NAME',
    `Invalid ${of} name. Use only letters, numbers, hyphens, and underscores.`,
    {
      hint:
        name.length > LONGEST_NAME
          ? `Keep it within ${LONGEST_NAME} characters.`
          : `For example: ${example}`,
    },
  );
}
