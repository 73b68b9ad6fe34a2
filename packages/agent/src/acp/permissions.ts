import { resolve } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { realPath } from '@ci/files';
import { type Denial, isRecord, shellJoin } from '@ci/schema';
import { isReadOnlyCommand, type Rights } from '../call/rights.js';
import { isPlainCommand, matches, splitCommands, toDenial } from '../rules.js';

/** Describes an ACP tool call with our tool names, and lists the rules that would allow it. */
export function describeToolCall(toolCall: ToolCallUpdate, cwd: string): Denial {
  const [file_path] = pathsOf(toolCall, cwd);
  switch (toolCall.kind) {
    case 'execute': {
      const command = commandOf(toolCall);
      const denial = toDenial('Bash', { command });
      return isPlainCommand(command) ? denial : { ...denial, rules: [] };
    }
    case 'edit':
    case 'delete':
    case 'move':
      return file_path ? toDenial('Edit', { file_path }) : { call: 'Edit', rules: [] };
    case 'fetch':
      return { call: `WebFetch ${toolCall.title}`, rules: ['WebFetch'] };
    default:
      return file_path && toolCall.kind === 'read'
        ? toDenial('Read', { file_path })
        : { call: toolCall.title ?? toolCall.toolCallId, rules: [] };
  }
}

/**
 * Whether the rights cover a call that an agent asks to make. A call that we cannot interpret is
 * refused.
 */
export function isPermitted(toolCall: ToolCallUpdate, rights: Rights, cwd: string): boolean {
  const { isUnlimited, allowed, denied, tools } = rights;
  const paths = pathsOf(toolCall, cwd).map(realPath);
  const isAmong = (patterns: string[]) => (path: string) =>
    patterns.some((it) => matches(it, path) || (it !== '*' && matches(realPath(it), path)));
  switch (toolCall.kind) {
    case 'execute':
      return mayRun(commandOf(toolCall), rights, cwd);
    case 'edit':
    case 'delete':
    case 'move':
      if (paths.some(isAmong(denied.edits))) return false;
      return isUnlimited || (paths.length > 0 && paths.every(isAmong(allowed.edits)));
    case 'read':
    case 'search':
      // A search with no path may be a web search.
      if (paths.length === 0) return isUnlimited || tools.includes('WebSearch');
      return (
        isUnlimited ||
        paths.every((path) => isAmong(allowed.reads)(`${path}/`) || isAmong(allowed.reads)(path))
      );
    case 'fetch':
      return isUnlimited || tools.includes('WebFetch');
    case 'think':
      return true;
    default:
      return isUnlimited;
  }
}

export function mayChangeFiles(toolCall: ToolCallUpdate): boolean {
  if (toolCall.kind !== 'execute') return ['edit', 'delete', 'move'].includes(toolCall.kind ?? '');
  const line = commandOf(toolCall);
  return !isPlainCommand(line) || !splitCommands(line).every(isReadOnlyCommand);
}

/** Whether a command names a path outside those that the agent may read. */
function readsElsewhere(part: string, { allowed }: Rights, cwd: string): boolean {
  const [program, ...words] = part.replace(/['"\\]/g, '').split(/[\s<={},]+/);
  // With no folder, `cd` goes home, and `cd -` goes wherever the user was before.
  if (program === 'cd' && words.every((it) => /^(-|$)/.test(it))) return true;
  const paths = words
    // A flag may have its path attached, and a glob such as `.*` matches `..`.
    .map((it) => it.replace(/^-\w+/, '').replace(/(?<=^|\/)\.(?:[*?]|\[.*?\])\**(?=\/)/g, '..'))
    .filter((it) => /^[/~]|\.\./.test(it));
  return paths.some(
    (it) =>
      it.startsWith('~') ||
      !allowed.reads.some(
        (pattern) => matches(pattern, `${resolve(cwd, it)}/`) || pattern === resolve(cwd, it),
      ),
  );
}

function mayRun(line: string, rights: Rights, cwd: string): boolean {
  const { isUnlimited, checks, allowed, denied } = rights;
  const parts = splitCommands(line).map((part) => part.replace(/ 2>(&1|\/dev\/null)$/, ''));
  const isAmong = (patterns: string[]) => (part: string) =>
    patterns.some((it) => matches(it, part));
  if (parts.some(isAmong(denied.commands))) return false;
  if (checks.includes(line)) return true;
  // A script could hide a command that is denied.
  if (isUnlimited || allowed.commands.includes('*'))
    return denied.commands.length === 0 || isPlainCommand(line);
  const ofChecks = checks.flatMap((it) => [...splitCommands(it), `${splitCommands(it).at(-1)} *`]);
  const isAllowed = isAmong([...allowed.commands, ...ofChecks]);
  return (
    parts.length > 0 &&
    isPlainCommand(line) &&
    parts.every(
      (part) => isAllowed(part) && !(isReadOnlyCommand(part) && readsElsewhere(part, rights, cwd)),
    )
  );
}

/** Some agents give the command only as the call's title. */
function commandOf({ rawInput, title }: ToolCallUpdate): string {
  const command = isRecord(rawInput) ? rawInput.command : undefined;
  if (!Array.isArray(command)) return typeof command === 'string' ? command : (title ?? '');
  const words = command.map(String);
  const isInShell =
    words.length === 3 && /^(\S*\/)?(ba|z)?sh -l?c$/.test(words.slice(0, 2).join(' '));
  return isInShell ? (words[2] ?? '') : shellJoin(words);
}

function pathsOf({ locations, content }: ToolCallUpdate, cwd: string): string[] {
  const diffs = content?.flatMap((it) => (it.type === 'diff' ? it : [])) ?? [];
  return [...(locations ?? []), ...diffs].map(({ path }) => resolve(cwd, path));
}
