import {
  type AgentRequest,
  type Conversation,
  type EditAccess,
  type ReadAccess,
} from '../agent.js';
import { flag, hasFlag, withoutFlags } from '../flags.js';
import { editRule, readRule, rulesForCheck } from '../rules.js';
import type { Inherited } from './inherited.js';
import type { ClaudeCodeOptions } from './locate.js';
import { sandboxSettings, settingsOf, withUsersSettings } from './settings.js';

const HEADLESS = ['--print', '--output-format', 'stream-json', '--verbose'];
/**
 * Only partial messages give a request's final count of output tokens, which is needed to price a
 * killed call.
 */
const WITH_FINAL_USAGE = '--include-partial-messages';
const SKIP_PERMISSIONS = '--dangerously-skip-permissions';

/** The user's flags that could hand a read-only agent a way to write. */
const WIDENING_FLAGS = [
  SKIP_PERMISSIONS,
  '--allow-dangerously-skip-permissions',
  '--permission-mode',
  '--tools',
  '--allowedTools',
  '--allowed-tools',
  '--mcp-config',
];

/**
 * Builds the client's arguments. The user's arguments come first, since they may name a script for
 * the command to run.
 */
export function buildArguments(
  { args: userArgs, cwd }: Pick<ClaudeCodeOptions, 'args' | 'cwd'>,
  request: AgentRequest,
  inherited: Pick<Inherited, 'settings' | 'args'>,
): string[] {
  const { access, model, effort, budgetUsd, answerSchema } = request;
  return [
    ...(access.kind === 'read' ? withoutFlags(userArgs, WIDENING_FLAGS) : userArgs),
    ...HEADLESS,
    WITH_FINAL_USAGE,
    ...(access.kind === 'read'
      ? readArguments(userArgs, access, cwd, inherited.settings)
      : editArguments(userArgs, access, cwd, inherited.settings)),
    ...inherited.args,
    ...flag('--add-dir', access.folders),
    ...flag('--model', model),
    ...flag('--effort', effort),
    ...flag('--max-budget-usd', budgetUsd?.toString()),
    ...flag('--json-schema', answerSchema && JSON.stringify(answerSchema)),
  ];
}

/**
 * The variables that a request adds to the client's environment. Safe mode is set by variable,
 * because an old client ignores an unknown variable but refuses an unknown flag.
 * `CLAUDE_CODE_DISABLE_CLAUDE_MDS` is for clients that have no safe mode.
 */
export function buildVariables({ access, env, effort }: AgentRequest): NodeJS.ProcessEnv {
  const distrustsProject = access.kind === 'read' && access.distrustsProject;
  const safeMode = distrustsProject && {
    CLAUDE_CODE_SAFE_MODE: '1',
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  };
  // If the user has set this variable, it would beat the flag.
  const ofEffort = effort && { CLAUDE_CODE_EFFORT_LEVEL: effort };
  // Older clients refuse to start while CLAUDECODE is set.
  return {
    ...env,
    ...safeMode,
    ...ofEffort,
    CLAUDE_CODE_STARTUP_FAILURE_RESULTS: '1',
    CLAUDECODE: undefined,
  };
}

/**
 * The arguments for a conversation in the terminal, where the user answers all other permission
 * prompts.
 */
export function interactiveArguments(
  userArgs: string[],
  { brief, opening, folder, file, model }: Conversation,
): string[] {
  return [
    ...userArgs,
    ...flag('--add-dir', [folder]),
    ...rulesFlag('--allowedTools', [editRule(file)]),
    ...flag('--model', model),
    ...flag('--append-system-prompt', [brief]),
    opening,
  ];
}

function readArguments(
  userArgs: string[],
  access: ReadAccess,
  cwd: string,
  inherited: unknown[],
): string[] {
  return [
    ...flag('--tools', 'Read,Grep,Glob'),
    '--strict-mcp-config',
    ...settingsFlag(
      [...inherited, ...(access.distrustsProject ? [{ disableAllHooks: true }] : [])],
      userArgs,
      cwd,
    ),
    ...rulesFlag('--allowedTools', (access.files ?? []).map(readRule)),
  ];
}

function editArguments(
  userArgs: string[],
  access: EditAccess,
  cwd: string,
  inherited: unknown[],
): string[] {
  const allow = [
    ...new Set([
      ...(access.sandbox ? ['Bash'] : []),
      ...access.commands.flatMap(rulesForCheck),
      ...(access.files ?? []).flatMap((file) => [readRule(file), editRule(file)]),
      ...access.rules,
    ]),
  ];
  const deny = access.readOnlyFiles.map(editRule);
  const viaSettings = { allow: allow.filter(wouldBeSplit), deny: deny.filter(wouldBeSplit) };
  const settings: unknown[] = [
    ...inherited,
    ...(viaSettings.allow.length + viaSettings.deny.length > 0
      ? [{ permissions: viaSettings }]
      : []),
    ...(access.persona ? [settingsOf(access.persona)] : []),
    ...(access.sandbox ? [sandboxSettings(access.sandbox, access.readOnlyFiles)] : []),
  ];
  const hasMode = hasFlag(userArgs, '--permission-mode') || hasFlag(userArgs, SKIP_PERMISSIONS);
  const mode = hasMode ? [] : ['--permission-mode', 'acceptEdits'];
  return [
    ...(access.skipPermissions ? [SKIP_PERMISSIONS] : mode),
    ...rulesFlag('--allowedTools', allow),
    ...rulesFlag('--disallowedTools', deny),
    ...settingsFlag(settings, userArgs, cwd),
  ];
}

function settingsFlag(ours: unknown[], userArgs: string[], cwd: string): string[] {
  if (ours.length === 0) return [];
  return ['--settings', JSON.stringify(withUsersSettings(ours, userArgs, cwd))];
}

/** A flag with those of the rules that can be given on the command line. */
function rulesFlag(name: string, rules: string[]): string[] {
  const readable = rules.filter((rule) => !wouldBeSplit(rule));
  return flag(name, readable);
}

// Whether the client would misread a rule on its command line. There it ends a rule at the first
// closing parenthesis, escaped or not, and reads what follows a space or comma as more rules.
function wouldBeSplit(rule: string): boolean {
  return /\([^)]*(\(|\\\)).*[\s,]/s.test(rule);
}
