import { digestText } from '@ci/files';
import type { RunOptions } from '@ci/schema';
import { PROTECTED_SETTINGS, valueAt } from '@ci/schema/internal';
import { type Project, Workspace } from '@ci/workspace';
import { readProject, workspaceConfig } from '@ci/workspace/internal';
import type { ProtectedSource } from '../model/compiled.js';
import type { ProtectedSettings } from '../model/job.js';

/**
 * The protected settings: the config's, and those that the goal, plan or pipeline adds. `remembered`
 * holds the options that this start saves in the workspace.
 */
export function protectedConfig(
  project: Project,
  workspace: Workspace,
  remembered: RunOptions,
  source: ProtectedSource,
): ProtectedSettings {
  return {
    readTicked: source.readTicked,
    replaced: [...Object.keys(remembered), ...(source.replaced ?? [])],

    async read(state) {
      const config = workspaceConfig(readProject(project), await workspace.getMetadata());
      const texts = [...PROTECTED_SETTINGS].map(([key, isProtected]): [string, string] => {
        const value = valueAt(config, key) ?? null;
        const isSecret = isProtected === 'secret' && Object.keys(value ?? {}).length > 0;
        return [key, isSecret ? digestText(JSON.stringify(value)) : JSON.stringify(value)];
      });
      // Spreading an object with a key for each phase of a large plan is several times slower.
      return Object.fromEntries([...texts, ...Object.entries(source.read(state))]);
    },

    async save() {
      await source.save?.(workspace);
      if (Object.keys(remembered).length === 0) return;
      const { config } = await workspace.getMetadata();
      await workspace.updateMetadata({ config: { ...config, ...remembered } });
    },
  };
}
