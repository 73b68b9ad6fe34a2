import { digestText } from '@ci/files';
import { type ConfigLayer, DEFAULT_CONFIG, type RunOptions } from '@ci/schema';
import { REMEMBERED_OPTIONS } from '@ci/schema/internal';
import { type Workspace } from '@ci/workspace';
import { readProject, workspaceConfig } from '@ci/workspace/internal';
import type { ProtectedSettings } from '../model/job.js';
import type { StartRequest } from './resolve-start.js';

const ALWAYS_LISTED = ['checks', 'protect', 'allow', 'setup'] as const;

/** Older journals do not list these keys, so each is listed only when it differs from its default. */
const LISTED_IF_SET = [
  'freeze',
  'sandbox',
  'allowHosts',
  'checkRetries',
  'auto',
  'hiddenChecks',
  'pr',
  'commit',
  'forge',
  'agents',
  'agent',
  'reviewer',
  'escalate',
] as const;

/** These may hold what an agent must not read, so only their digests are recorded. */
const SECRET: string[] = ['hiddenChecks', 'agents'];

/** The part of the config that says how any run is checked. */
export function protectedConfig(
  { project, options = {} }: Omit<StartRequest, 'name'>,
  workspace: Workspace,
): ProtectedSettings {
  const given = REMEMBERED_OPTIONS.filter((key) => options[key] !== undefined);
  return {
    replaced: given,

    async read() {
      const config = workspaceConfig(readProject(project), await workspace.getMetadata());
      const textOf = (key: keyof typeof config): string => JSON.stringify(config[key]);
      const set = LISTED_IF_SET.filter(
        (key) => textOf(key) !== JSON.stringify(DEFAULT_CONFIG[key]),
      );
      const listed = [...ALWAYS_LISTED, ...set].map((key): [string, string] => [
        key,
        SECRET.includes(key) ? digestText(textOf(key)) : textOf(key),
      ]);
      return {
        ...Object.fromEntries(listed),
        workspacesDir: textOf('workspacesDir'),
        'claude.command': JSON.stringify(config.claude.command),
        'claude.args': JSON.stringify(config.claude.args),
        'verification.autoVerify': String(config.verification.autoVerify),
      };
    },

    async save() {
      if (given.length > 0) await workspace.updateConfig(remembered(options));
    },
  };
}

/** The options that a workspace remembers between starts. */
export function remembered(options: RunOptions): ConfigLayer {
  return Object.fromEntries(REMEMBERED_OPTIONS.map((key) => [key, options[key]]));
}
