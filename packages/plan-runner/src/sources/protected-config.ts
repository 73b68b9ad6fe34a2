import { digestText } from '@ci/files';
import type { RunOptions } from '@ci/schema';
import { PROTECTED_SETTINGS, valueAt } from '@ci/schema/internal';
import { type Project, Workspace } from '@ci/workspace';
import { readProject, workspaceConfig } from '@ci/workspace/internal';
import type { ProtectedSettings } from '../model/job.js';

/** The part of the config that says how any run is checked. `remembered` is what this start changes in it. */
export function protectedConfig(
  project: Project,
  workspace: Workspace,
  remembered: RunOptions,
): ProtectedSettings {
  return {
    replaced: Object.keys(remembered),

    async read() {
      const config = workspaceConfig(readProject(project), await workspace.getMetadata());
      const texts = [...PROTECTED_SETTINGS].map(([key, isProtected]): [string, string] => {
        const value = valueAt(config, key) ?? null;
        const isSecret = isProtected === 'secret' && Object.keys(value ?? {}).length > 0;
        return [key, isSecret ? digestText(JSON.stringify(value)) : JSON.stringify(value)];
      });
      return Object.fromEntries(texts);
    },

    async save() {
      if (Object.keys(remembered).length === 0) return;
      const { config } = await workspace.getMetadata();
      await workspace.updateMetadata({ config: { ...config, ...remembered } });
    },
  };
}
