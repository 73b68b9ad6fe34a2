import { join, resolve } from 'node:path';
import { statIfPresent } from '@ci/files';
import type { AgentRequest } from '../agent.js';
import { matches, type Subject, subjectOf } from '../rules.js';

/**
 * A request's access as lists of patterns, for clients that cannot read Claude Code's rules. In a
 * pattern, a star matches any text.
 */
export interface Rights {
  /** Whether the user has turned the permission checks off. `denied` still applies. */
  isUnlimited: boolean;
  /** Single files that the agent may use outside the working folder. */
  files: string[];
  /** The check commands. The agent may run them exactly as written, whatever shell syntax they use. */
  checks: string[];
  allowed: Record<Subject, string[]>;
  denied: Record<Subject, string[]>;
  /** The allowed tools whose rules are not about commands or paths, such as `WebSearch`. */
  tools: string[];
}

/** Editing these paths could widen a later agent's rights, or run code that the rights do not limit. */
const GUARDED = [
  '.git',
  '.claude',
  '.codex',
  '.gemini',
  '.opencode',
  '.mcp.json',
  'opencode.json',
  'opencode.jsonc',
];

/**
 * Commands that only read or change folder. Claude Code also runs them in the project without
 * asking.
 */
const READ_ONLY_COMMANDS = [
  'cd',
  'ls',
  'pwd',
  'cat',
  'head',
  'tail',
  'grep',
  'wc',
  'echo',
  'git status',
];
const EXACT_READ_ONLY_COMMANDS = [
  'true',
  'git diff',
  'git diff --stat',
  'git log',
  'git log --oneline',
];

export function isReadOnlyCommand(command: string): boolean {
  return (
    EXACT_READ_ONLY_COMMANDS.includes(command) ||
    READ_ONLY_COMMANDS.some((it) => matches(`${it} *`, command))
  );
}

/** The paths of the existing folders that these patterns cover entirely. */
export function wholeFolders(patterns: string[]): string[] {
  return patterns
    .flatMap((it) => (it.endsWith('/*') ? it.slice(0, -2) : []))
    .filter((it) => statIfPresent(it)?.isDirectory());
}

/** Translates a request's access into patterns. Pure. */
export function rightsOf({ access, cwd }: AgentRequest, home: string): Rights {
  const { folders, files = [] } = access;
  const own = [...[cwd, ...folders].map((it) => join(it, '*')), ...files];
  if (access.kind === 'read') {
    const none = { commands: [], edits: [], reads: [] };
    const allowed = { ...none, reads: own };
    return { isUnlimited: false, files, checks: [], allowed, denied: none, tools: [] };
  }

  const { commands: checks, persona, skipPermissions, readOnlyFiles } = access;
  const allow = [...access.rules, ...(persona?.allow ?? [])];
  const deny = persona?.deny ?? [];
  const allowed = patternsOf(allow, { cwd, home, everywhere: join(cwd, '*') });
  const denied = patternsOf(deny, { cwd, home, everywhere: '*' });
  const guarded = skipPermissions ? [] : GUARDED.flatMap((it) => [it, `${it}/*`]);
  return {
    isUnlimited: skipPermissions,
    files,
    checks,
    allowed: {
      commands: [
        ...READ_ONLY_COMMANDS.map((it) => `${it} *`),
        ...EXACT_READ_ONLY_COMMANDS,
        ...allowed.commands,
      ],
      edits: [...own, ...allowed.edits],
      reads: [...own, ...allowed.edits, ...allowed.reads],
    },
    denied: {
      ...denied,
      edits: [
        ...guarded.map((it) => join(cwd, it)),
        ...readOnlyFiles.map((it) => it.replace(/\*\*$/, '*')),
        ...denied.edits,
      ],
    },
    tools: allow.filter((it) => !subjectOf(it) && !deny.some((rule) => rule.startsWith(it))),
  };
}

/**
 * Sorts rules into patterns by subject. A file rule that names no path gets the pattern
 * `everywhere`.
 */
function patternsOf(
  rules: string[],
  { cwd, home, everywhere }: { cwd: string; home: string; everywhere: string },
): Record<Subject, string[]> {
  const patterns: Record<Subject, string[]> = { commands: [], edits: [], reads: [] };
  for (const rule of rules) {
    const subject = subjectOf(rule);
    const given = /\((.*)\)$/s.exec(rule)?.[1]?.replace(/\\([\\()])/g, '$1') ?? '*';
    if (subject === 'commands') patterns.commands.push(given.replace(/:\*$/, ' *'));
    else if (subject) {
      // In a rule, two slashes begin an absolute path, and one begins at the project.
      const path = given.replace(/^\//, '').replace(/^~(?=\/)/, () => home);
      const pattern = resolve(cwd, path).replace(/\*\*\/?/g, '*');
      patterns[subject].push(given === '*' ? everywhere : pattern);
    }
  }
  return patterns;
}
