import { IterateError } from '@ci/schema';

const MAX_NAME_LENGTH = 255;

/**
 * Whether a workspace or a template may have this name. A valid name cannot escape its parent
 * folder.
 */
export function isName(name: string): boolean {
  return /^[\w-]+$/.test(name) && name.length <= MAX_NAME_LENGTH;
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
        name.length > MAX_NAME_LENGTH
          ? `Keep it within ${MAX_NAME_LENGTH} characters.`
          : `For example: ${example}`,
    },
  );
}
