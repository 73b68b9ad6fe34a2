import type { Denial } from '@ci/schema';

/** One command of a shell line: quoted text, escapes, redirections, and all but `;`, `&`, `|`. */
const SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|&>|[^;&|\n])+/gs;

const QUOTED = /'[^']*'|"(?:\\.|[^"\\$`])*"/gs;

/** Expansions, here-documents and control flow, which no rule for a single command lets through. */
const IS_SCRIPT = /[$`(]|<<|(^|[;&|\n])\s*(for|while|until|if|case)\s/;

/** The rules that let a shell line through as it is written. The client judges each part of it. */
export function rulesForCommand(line: string): string[] {
  const parts = (line.match(SIMPLE_COMMAND) ?? []).map((part) => part.trim()).filter(Boolean);
  return [...new Set(parts)].map((part) => `Bash(${escapeRule(part)})`);
}

/** The rule for editing a path. In a rule, an absolute path begins with two slashes. */
export function editRule(absolutePath: string): string {
  return `Edit(/${escapeRule(absolutePath)})`;
}

export function readRule(absolutePath: string): string {
  return `Read(/${escapeRule(absolutePath)})`;
}

/** A refused tool call, with the narrowest rules that would allow it. */
export function toDenial(tool: string, input: Record<string, unknown> = {}): Denial {
  return { call: describeCall(tool, input), rules: rulesForCall(tool, input) };
}

/** `Bash npm test`, `Edit /project/sum.js`. */
export function describeCall(tool: string, input: Record<string, unknown> = {}): string {
  const subject = ['command', 'file_path', 'pattern', 'url', 'query', 'description']
    .map((key) => input[key])
    .find((value) => typeof value === 'string');
  return subject ? `${tool} ${subject}` : tool;
}

function rulesForCall(
  tool: string,
  { command, file_path: path, url }: Record<string, unknown>,
): string[] {
  if (tool === 'Bash' && typeof command === 'string') {
    return IS_SCRIPT.test(command.replace(QUOTED, '')) ? ['Bash'] : rulesForCommand(command);
  }
  if (tool === 'WebFetch' && typeof url === 'string' && URL.canParse(url)) {
    return [`WebFetch(domain:${new URL(url).hostname})`];
  }
  if (typeof path === 'string' && path.startsWith('/')) {
    return [tool === 'Read' ? readRule(path) : editRule(path)];
  }
  return [tool];
}

function escapeRule(content: string): string {
  return content.replace(/[\\()]/g, '\\$&');
}
