import { placeholderOf, withVariable } from '../sources/placeholders.js';

export const INPUT = placeholderOf('input');

/** The environment variable that holds the input for commands. */
export const INPUT_VARIABLE = 'CLAUDE_ITERATE_INPUT';

export function fillPrompt(template: string, input: string): string {
  return template.replace(INPUT, () => input);
}

export function fillCommand(command: string): string {
  return withVariable(command, 'input', INPUT_VARIABLE);
}
