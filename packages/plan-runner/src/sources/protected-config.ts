import type { ConfigLayer, RunOptions } from '@ci/schema';
import { readProject, type Workspace, workspaceConfig } from '@ci/workspace/internal';
import type { ProtectedSettings } from '../model/job.js';
import type { StartRequest } from './resolve-start.js';

/** The options that a workspace keeps in its own config, so that later starts need not repeat them. */
const REMEMBERED = ['checks', 'protect', 'allow', 'setup'] as const;

/** The part of the config that says how any run is checked. */
export function protectedConfig(
  { project, options = {} }: Omit<StartRequest, 'name'>,
  workspace: Workspace,
): ProtectedSettings {
  const given = REMEMBERED.filter((key) => options[key] !== undefined);
  return {
    replaced: given,

    async read() {
      const config = workspaceConfig(readProject(project), await workspace.getMetadata());
      return {
        ...Object.fromEntries(REMEMBERED.map((key) => [key, JSON.stringify(config[key])])),
        workspacesDir: JSON.stringify(config.workspacesDir),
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

/** Those of the options that a workspace keeps. */
export function remembered({ checks, protect, allow, setup }: RunOptions): ConfigLayer {
  return { checks, protect, allow, setup };
}
