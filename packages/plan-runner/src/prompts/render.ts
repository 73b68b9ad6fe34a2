import Mustache from 'mustache';

/** Fills in a template. Values go in as they are: they are never escaped or read as templates. */
export function render(
  template: string,
  view: object,
  partials: Record<string, string> = {},
): string {
  return Mustache.render(template, view, partials, { escape: String });
}

/** Puts text in a code fence that nothing inside it can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** An agent's summary, ready to have more follow it. */
export function withFullStop(text = ''): string {
  return text.replace(/(?<=[^.!?\u2026])$/, '.');
}
