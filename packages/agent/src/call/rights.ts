import { join, resolve } from 'node:path';
import { statIfPresent } from '@ci/files';
import type { AgentRequest } from '../agent.js';
import { matches, type Subject, subjectOf } from '../rules.js';

/** A request's access, for clients that do not read our rules. In a pattern, a star matches any text. */
export interface Rights {
  /** Whether the user has turned the permission checks off. `denied` still holds. */
  isUnlimited: boolean;
  /** Folders and single files beyond the working folder. */
  folders: string[];
  files: string[];
  /** The checks, which may be run as they are written whatever they hold. */
  checks: string[];
  allowed: Record<Subject, string[]>;
  denied: Record<Subject, string[]>;
  /** The allowed tools that take no pattern of ours, such as `WebSearch`. */
  tools: string[];
}

/** An edit of these could widen a later agent's rights, or run outside them. */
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

/** Commands that only read or move about. Within the project, Claude Code runs them unasked too. */
const READING = ['cd', 'ls', 'pwd', 'cat', 'head', 'tail', 'grep', 'wc', 'echo', 'git status'];
const EXACT_READING = ['true', 'git diff', 'git diff --stat', 'git log', 'git log --oneline'];

export function isReading(command: string): boolean {
  return EXACT_READING.includes(command) || READING.some((it) => matches(`${it} *`, command));
}

/** Those of the patterns that stand for all of a folder, as paths. */
export function wholeFolders(patterns: string[]): string[] {
  return patterns
    .flatMap((it) => (it.endsWith('/*') ? it.slice(0, -2) : []))
    .filter((it) => statIfPresent(it)?.isDirectory());
}

/** Pure. */
export function rightsOf({ access, cwd }: AgentRequest, home: string): Rights {
  const { folders, files = [] } = access;
  const own = [...[cwd, ...folders].map((it) => join(it, '*')), ...files];
  if (access.kind === 'read') {
    const none = { commands: [], edits: [], reads: [] };
    const allowed = { ...none, reads: own };
    return { isUnlimited: false, folders, files, checks: [], allowed, denied: none, tools: [] };
  }

  const { commands: checks, persona, skipPermissions, readOnlyFiles } = access;
  const allow = [...access.rules, ...(persona?.allow ?? [])];
  const deny = persona?.deny ?? [];
  const allowed = patternsOf(allow, { cwd, home, everywhere: join(cwd, '*') });
  const denied = patternsOf(deny, { cwd, home, everywhere: '*' });
  const guarded = skipPermissions ? [] : GUARDED.flatMap((it) => [it, `${it}/*`]);
  return {
    isUnlimited: skipPermissions,
    folders,
    files,
    checks,
    allowed: {
      commands: [...READING.map((it) => `${it} *`), ...EXACT_READING, ...allowed.commands],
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

/** `everywhere` is what a rule for files with no path of its own stands for. */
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
