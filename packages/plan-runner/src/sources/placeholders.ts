/** Anything that changes how the shell would read a placeholder. */
const SYNTAX = /\\[^{]|\$\(|(?<!<)<<-? *(['"\\]?)(\w+)\1?|(?<=^|\s)#|['"()`\n]/;

/** Matches each `{{ name }}`. */
export function placeholderOf(name: string): RegExp {
  return new RegExp(String.raw`\{\{\s*${name}\s*\}\}`, 'g');
}

/**
 * Replaces each `{{ name }}` with a shell variable, so that the shell never reads the value as
 * code. The variable is quoted to suit its context, so that it stays one word. In a quoted
 * here-document no variable expands, so the placeholder is left there.
 */
export function withVariable(command: string, name: string, variable: string): string {
  const placeholder = placeholderOf(name);
  const expansion = `\${${variable}}`;
  const byQuote: Record<string, string> = { "'": `'"${expansion}"'`, '"': expansion };
  const open: string[] = [];
  const documents: { end: string; isQuoted: boolean }[] = [];
  const token = new RegExp(`${placeholder.source}|${SYNTAX.source}`, 'g');
  let filled = '';
  let from = 0;
  function copyUpTo(end: number, rewrite = (text: string): string => text): void {
    filled += rewrite(command.slice(from, end));
    from = end;
    token.lastIndex = end;
  }

  for (let match = token.exec(command); match; match = token.exec(command)) {
    const [text, quote, end] = match;
    const within = open.at(-1) ?? '';
    if (text.startsWith('{{')) {
      copyUpTo(match.index);
      copyUpTo(match.index + text.length, () => byQuote[within] ?? `"${expansion}"`);
    } else if (within === "'") {
      if (text === "'") open.pop();
      else token.lastIndex = match.index + 1;
    } else if (text === within || (text === ')' && within.endsWith('('))) {
      if (text === '(' || text === '$(') open.push(text);
      else open.pop();
    } else if (text === '$(' || text === '`') open.push(text);
    else if (within === '"') token.lastIndex = match.index + (text.startsWith('\\') ? 2 : 1);
    else if (text === "'" || text === '"' || text === '(') open.push(text);
    else if (end) documents.push({ end, isQuoted: quote !== '' });
    else if (text === '#')
      copyUpTo(`${command}\n`.indexOf('\n', match.index), (it) => it.replace(placeholder, name));
    else if (text === '\n') {
      copyUpTo(token.lastIndex);
      for (const { end: last, isQuoted } of documents.splice(0)) {
        const length =
          new RegExp(`^\\t*${last}$|$(?![^])`, 'm').exec(command.slice(from))?.index ?? 0;
        copyUpTo(from + length, (body) =>
          isQuoted ? body : body.replace(placeholder, () => expansion),
        );
      }
    }
  }
  return filled + command.slice(from);
}
