import type { Denial } from '@ci/schema';

/** One command of a shell line: quoted text, escapes, redirections, and all but `;`, `&`, `|`. */
const SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|&>|[^;&|\n])+/gs;

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;

/** Expansions, here-documents and control flow, which no rule for a single command lets through. */
const IS_SCRIPT = /[$`(]|<<|(^|[;&|\n])\s*(for|while|until|if|case)\s/;

/** Programs that only read or change folder, which Claude Code runs without asking. */
const NEEDS_NO_RULE = /^(cd|ls|cat|head|tail|grep|wc|sort|echo|pwd|true)( |$)/;

/** Programs that run whatever they are given, so that a prefix rule for one would be a rule for everything. */
const RUNS_ANYTHING = /^(\S*\/)?((ba|z|da)?sh|eval|exec|env|sudo|xargs|nohup)$/;

/**
 * Variable assignments and `timeout`, which Claude Code skips at the front of a command when it
 * matches rules.
 */
const PREAMBLE = /^(\w+=\S* +|timeout +\S+ +)+/;

/** What the rules of each tool are about. */
const SUBJECTS: Record<string, Subject | undefined> = {
  Bash: 'commands',
  Edit: 'edits',
  Write: 'edits',
  MultiEdit: 'edits',
  NotebookEdit: 'edits',
  Read: 'reads',
  Grep: 'reads',
  Glob: 'reads',
};

export type Subject = 'commands' | 'edits' | 'reads';

/** What a rule is about. Returns undefined for a tool that is not in `SUBJECTS`. */
export function subjectOf(rule: string): Subject | undefined {
  return SUBJECTS[rule.split('(')[0] ?? ''];
}

/**
 * The rules that allow a check as it is written, or with further arguments. Claude Code judges each
 * command of the line separately.
 */
export function rulesForCheck(line: string): string[] {
  const parts = splitCommands(line);
  const last = parts.slice(-1).filter((part) => !part.includes('*'));
  return [
    ...parts.map((part) => `Bash(${escapeRule(part)})`),
    ...last.map((part) => `Bash(${escapeRule(part)}:*)`),
  ];
}

/** Whether these rules would let a call through that was denied before. */
export function isAllowedBy({ call, rules: needed }: Denial, rules: string[]): boolean {
  const [tool = '', ...words] = call.split(' ');
  if (rules.includes(tool) || (needed.length > 0 && needed.every((it) => rules.includes(it))))
    return true;
  const line = words.join(' ');
  if (tool !== 'Bash' || isScript(line)) return false;
  const patterns = rules.flatMap((rule) => /^Bash\((.*)\)$/s.exec(rule)?.[1] ?? []);
  return partsNeedingRules(line).every((part) => patterns.some((it) => matches(it, part)));
}

/** The rule for editing a path. In a rule, an absolute path begins with two slashes. */
export function editRule(absolutePath: string): string {
  return `Edit(/${escapeRule(absolutePath)})`;
}

export function readRule(absolutePath: string): string {
  return `Read(/${escapeRule(absolutePath)})`;
}

/** Describes a refused tool call, with the rules that would allow it and similar calls. */
export function toDenial(tool: string, input: Record<string, unknown> = {}): Denial {
  return { call: describeCall(tool, input), rules: rulesForCall(tool, input) };
}

/** Describes a tool call, as in `Bash npm test` or `Edit /project/sum.js`. */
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
  if (tool === 'Bash') {
    if (typeof command !== 'string' || isScript(command)) return [];
    const prefixes = partsNeedingRules(command).map(prefixOf);
    if (prefixes.some((prefix) => !prefix || RUNS_ANYTHING.test(prefix))) return [];
    return [...new Set(prefixes)].map((prefix) => `Bash(${escapeRule(prefix)}:*)`);
  }
  if (tool === 'WebFetch' && typeof url === 'string' && URL.canParse(url)) {
    return [`WebFetch(domain:${new URL(url).hostname})`];
  }
  if (typeof path === 'string' && path.startsWith('/')) {
    return [tool === 'Read' ? readRule(path) : editRule(path)];
  }
  return [tool];
}

function isScript(line: string): boolean {
  return IS_SCRIPT.test(withoutQuoted(line));
}

/** Whether a line does only what its parts seem to: it has no expansion, comment or redirection to a file. */
export function isPlainCommand(line: string): boolean {
  const bare = withoutQuoted(line).replace(/2>(?:&1|\/dev\/null)(?=[\s|;&]|$)/g, '');
  return !IS_SCRIPT.test(bare) && !/[<>#'"]/.test(bare);
}

/** Removes the quoted text from a line. `$` and backticks stay where double quotes expand them. */
function withoutQuoted(line: string): string {
  return line.replace(QUOTED, (it) => (it.startsWith('"') ? it.replace(/\\.|[^$`]/gs, '') : ''));
}

/** The simple commands of a shell line. */
export function splitCommands(line: string): string[] {
  const parts = (line.match(SIMPLE_COMMAND) ?? []).map((part) => part.trim()).filter(Boolean);
  return [...new Set(parts)];
}

function partsNeedingRules(line: string): string[] {
  const parts = splitCommands(line).map((part) => part.replace(PREAMBLE, ''));
  const needing = parts.filter((part) => !NEEDS_NO_RULE.test(part));
  return needing.length > 0 ? needing : parts;
}

/** A command's program, with its subcommand, module or script: `npm install`, `python3 -m pytest`, `chmod`. */
function prefixOf(command: string): string {
  const [, program = '', subject = ''] =
    /^([\w./@+-]+)(?=\s|$)( -m [\w.]+| [\w.][\w./:@-]*(?=\s|$))?/.exec(command) ?? [];
  return RUNS_ANYTHING.test(program) && !program.endsWith('sh') ? program : program + subject;
}

/** `npm test:*` and `npm test *` match the command with any arguments, and any other star matches any text. */
export function matches(pattern: string, command: string): boolean {
  const stem = pattern.replace(/[: ]\*$/, '');
  const literals = stem.replace(/\\([\\()])/g, '$1').split('*');
  const body = literals.map((it) => it.replace(/\W/g, '\\$&')).join('.*');
  return new RegExp(`^${body}${stem === pattern ? '' : '( .*)?'}$`, 's').test(command);
}

function escapeRule(content: string): string {
  return content.replace(/[\\()]/g, '\\$&');
}
