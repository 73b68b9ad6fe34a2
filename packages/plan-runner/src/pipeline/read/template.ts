import { fillCommand, INPUT } from '../fill-input.js';
import type { Field } from './field.js';

/**
 * Reads a prompt or command that may hold `{{ input }}`. Pass `text` if the field only names the
 * file that holds it.
 */
export function readTemplate(
  field: Field,
  type: 'prompt' | 'command',
  text = field.text() ?? '',
): string {
  for (const [placeholder] of text.replace(INPUT, '').matchAll(/(?<!\$)\{\{ *[a-z][\w.-]* *\}\}/gi))
    field.warn(`${placeholder} is left as it is. Only {{ input }} is filled in`);
  if (type === 'command' && fillCommand(text).search(INPUT) >= 0)
    field.fail(
      '{{ input }} cannot be filled in within a quoted here-document. Take the quotes off its delimiter.',
    );
  return text;
}
