import { type AgentRequest, type Conversation, type EditAccess } from '../agent.js';
import { flag, has, without } from '../flags.js';
import { editRule, readRule, rulesForCheck } from '../rules.js';
import type { ClaudeCodeOptions } from './locate.js';
import { sandboxSettings, settingsOf, withUsersSettings } from './settings.js';

const HEADLESS = ['--print', '--output-format', 'stream-json', '--verbose'];
/** Only partial messages give a request's final count of output tokens, by which a killed call is priced. */
const WITH_FINAL_USAGE = '--include-partial-messages';
const SKIP_PERMISSIONS = '--dangerously-skip-permissions';

/** The user's flags that could hand a read-only agent a way to write. */
const WIDENING = [
  SKIP_PERMISSIONS,
  '--allow-dangerously-skip-permissions',
  '--permission-mode',
  '--tools',
  '--allowedTools',
  '--allowed-tools',
  '--mcp-config',
];

/** The client's arguments. The user's come first, since they may name a script for the command. */
export function buildArguments(
  { args: userArgs, cwd }: Pick<ClaudeCodeOptions, 'args' | 'cwd'>,
  request: AgentRequest,
): string[] {
  const { access, model, budgetUsd, answerSchema } = request;
  return [
    ...(access.kind === 'read' ? without(userArgs, WIDENING) : userArgs),
    ...HEADLESS,
    WITH_FINAL_USAGE,
    ...(access.kind === 'read'
      ? [
          '--tools',
          'Read,Grep,Glob',
          '--strict-mcp-config',
          ...flag(
            '--settings',
            access.distrustsProject
              ? [JSON.stringify(withUsersSettings([{ disableAllHooks: true }], userArgs, cwd))]
              : [],
          ),
          ...flag(
            '--allowedTools',
            (access.files ?? []).map(readRule).filter((rule) => !wouldBeSplit(rule)),
          ),
        ]
      : permissionArguments(userArgs, access, cwd)),
    ...flag('--add-dir', access.folders),
    ...flag('--model', model ? [model] : []),
    ...flag('--max-budget-usd', budgetUsd === undefined ? [] : [String(budgetUsd)]),
    ...flag('--json-schema', answerSchema ? [JSON.stringify(answerSchema)] : []),
  ];
}

/**
 * What a request adds to the client's environment. Safe mode has a flag too, but a client that is too old
 * to know the flag refuses to start, and it passes over a variable. The second variable is for such a client.
 */
export function buildVariables({ access, env }: AgentRequest): NodeJS.ProcessEnv {
  const isWary = access.kind === 'read' && access.distrustsProject;
  const safeMode = isWary && { CLAUDE_CODE_SAFE_MODE: '1', CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1' };
  // Older clients refuse to start while CLAUDECODE is set.
  return { ...env, ...safeMode, CLAUDE_CODE_STARTUP_FAILURE_RESULTS: '1', CLAUDECODE: undefined };
}

/** The arguments for a conversation in the terminal, where the user answers every other request. */
export function interactiveArguments(
  userArgs: string[],
  { brief, opening, folder, file, model }: Conversation,
): string[] {
  return [
    ...userArgs,
    ...flag('--add-dir', [folder]),
    ...flag(
      '--allowedTools',
      [editRule(file)].filter((rule) => !wouldBeSplit(rule)),
    ),
    ...flag('--model', model ? [model] : []),
    ...flag('--append-system-prompt', [brief]),
    opening,
  ];
}

function permissionArguments(userArgs: string[], access: EditAccess, cwd: string): string[] {
  const allow = [
    ...new Set([
      ...(access.sandbox ? ['Bash'] : []),
      ...access.commands.flatMap(rulesForCheck),
      ...(access.files ?? []).flatMap((file) => [readRule(file), editRule(file)]),
      ...access.rules,
    ]),
  ];
  const deny = access.readOnlyFiles.map(editRule);
  const awkward = { allow: allow.filter(wouldBeSplit), deny: deny.filter(wouldBeSplit) };
  const settings: unknown[] = [
    ...(awkward.allow.length + awkward.deny.length > 0 ? [{ permissions: awkward }] : []),
    ...(access.persona ? [settingsOf(access.persona)] : []),
    ...(access.sandbox ? [sandboxSettings(access.sandbox, access.readOnlyFiles)] : []),
  ];
  const hasMode = has(userArgs, '--permission-mode') || has(userArgs, SKIP_PERMISSIONS);
  const mode = hasMode ? [] : ['--permission-mode', 'acceptEdits'];
  return [
    ...(access.skipPermissions ? [SKIP_PERMISSIONS] : mode),
    ...flag(
      '--allowedTools',
      allow.filter((rule) => !wouldBeSplit(rule)),
    ),
    ...flag(
      '--disallowedTools',
      deny.filter((rule) => !wouldBeSplit(rule)),
    ),
    ...flag(
      '--settings',
      settings.length > 0 ? [JSON.stringify(withUsersSettings(settings, userArgs, cwd))] : [],
    ),
  ];
}

// On the command line the client ends a rule at its first closing parenthesis, escaped or not,
// and takes what follows a space or comma for more rules.
function wouldBeSplit(rule: string): boolean {
  return /\([^)]*(\(|\\\)).*[\s,]/s.test(rule);
}
