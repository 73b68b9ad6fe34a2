export const INPUT = /\{\{\s*input\s*\}\}/g;

/** Holds the input for commands. */
export const INPUT_VARIABLE = 'CLAUDE_ITERATE_INPUT';

/** A placeholder, or anything that changes how the shell would read one. */
const TOKEN = /\{\{\s*input\s*\}\}|\\[^{]|\$\(|(?<!<)<<-? *(['"\\]?)(\w+)\1?|(?<=^|\s)#|['"()`\n]/g;

const BY_QUOTE: Record<string, string> = {
  "'": `'"\${${INPUT_VARIABLE}}"'`,
  '"': `\${${INPUT_VARIABLE}}`,
};

export function fillPrompt(template: string, input: string): string {
  return template.replace(INPUT, () => input);
}

/**
 * Makes each `{{ input }}` a variable, so the shell never reads the input as code. It is quoted to
 * suit its place, so that it stays one word. In a quoted here-document it cannot be, and is left.
 */
export function fillCommand(command: string): string {
  const open: string[] = [];
  const documents: { end: string; isQuoted: boolean }[] = [];
  const token = new RegExp(TOKEN);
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
      copyUpTo(match.index + text.length, () => BY_QUOTE[within] ?? `"${BY_QUOTE['"']}"`);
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
      copyUpTo(`${command}\n`.indexOf('\n', match.index), (it) => it.replace(INPUT, 'input'));
    else if (text === '\n') {
      copyUpTo(token.lastIndex);
      for (const { end: last, isQuoted } of documents.splice(0)) {
        const length =
          new RegExp(`^\\t*${last}$|$(?![^])`, 'm').exec(command.slice(from))?.index ?? 0;
        copyUpTo(from + length, (body) =>
          isQuoted ? body : body.replace(INPUT, () => BY_QUOTE['"'] ?? ''),
        );
      }
    }
  }
  return filled + command.slice(from);
}
