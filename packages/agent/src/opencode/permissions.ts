import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '@ci/files';
import type { Rights } from '../call/rights.js';
import { splitCommands } from '../rules.js';

type Action = 'allow' | 'deny';
type Rules = Record<string, Action>;

/** The tools that change nothing, and need no rule. */
const HARMLESS = ['read', 'grep', 'glob', 'list', 'todowrite', 'todoread'];

/**
 * Converts the rights to OpenCode's `permission` setting, in which the last match wins. No rule
 * says `ask`, since OpenCode would stop there. Subagents are denied, because they have rights of
 * their own and their spending is not reported.
 */
export function permissionOf(rights: Rights, cwd: string): Record<string, Action | Rules> {
  const { isUnlimited, allowed, denied, tools } = rights;
  const otherwise = isUnlimited ? 'allow' : 'deny';
  const web = ['WebFetch', 'WebSearch'].filter((it) => tools.includes(it));
  const folders = allowed.reads.map((it) => (it.endsWith('/*') ? it : join(dirname(it), '*')));
  return {
    '*': otherwise,
    ...inOrder(['allow', [...HARMLESS, ...web.map((it) => it.toLowerCase())]]),
    ...inOrder(['deny', ['task', 'question', 'plan_enter', 'plan_exit']]),
    external_directory: inOrder([otherwise, ['*']], ['allow', folders]),
    edit: editRules(rights, cwd),
    bash: isUnlimited ? inOrder(['allow', ['*']], ['deny', denied.commands]) : commandRules(rights),
  };
}

/**
 * OpenCode matches an edit's path relative to the top of the repository, or to `/` outside a
 * repository.
 */
function editRules({ isUnlimited, allowed, denied }: Rights, cwd: string): Rules {
  const top = findRepositoryRoot(cwd);
  const fromTop = (it: string): string => (it === '*' ? it : relative(top, it));
  const within = allowed.edits.filter((it) => isWithin(it, top));
  const beyond = allowed.edits.filter((it) => !isWithin(it, top));
  if (isUnlimited) return inOrder(['allow', ['*']], ['deny', denied.edits.map(fromTop)]);
  return inOrder(
    ['deny', ['*']],
    ['allow', within.map(fromTop)],
    // A star matches `../` too.
    ['deny', allowed.edits.length > 0 ? ['../*'] : []],
    ['allow', beyond.map(fromTop)],
    ['deny', denied.edits.map(fromTop)],
  );
}

/**
 * OpenCode judges each command of a line, but treats a redirection as one more argument.
 * Redirections are therefore denied, or any allowed command could write anywhere.
 */
function commandRules({ checks, allowed, denied }: Rights): Rules {
  const parts = checks.flatMap(splitCommands);
  const patterns = [
    ...allowed.commands,
    ...checks.flatMap((it) => `${splitCommands(it).at(-1)} *`),
  ];
  if (allowed.commands.length === 0) return { '*': 'deny' };
  if (patterns.includes('*')) return inOrder(['allow', ['*']], ['deny', denied.commands]);
  return inOrder(
    ['deny', ['*']],
    ['allow', patterns],
    ['deny', ['*>*']],
    [
      'allow',
      [...patterns, ...patterns.map((it) => it.replace(/ \*$/, ''))].flatMap((it) => [
        `${it} 2>&1`,
        `${it} 2>/dev/null`,
      ]),
    ],
    ['deny', ['*>*>*']],
    ['allow', [...parts, ...patterns.filter((it) => it.includes('>'))]],
    ['deny', denied.commands],
  );
}

/** Builds rules in the given order. A repeated pattern moves to its later position. */
function inOrder(...groups: [Action, string[]][]): Rules {
  const rules = new Map<string, Action>();
  for (const [action, patterns] of groups)
    for (const pattern of patterns) {
      rules.delete(pattern);
      rules.set(pattern, action);
    }
  return Object.fromEntries(rules);
}

function findRepositoryRoot(folder: string): string {
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isTop ? folder : findRepositoryRoot(dirname(folder));
}
