import { type ProjectPlace, readSettings, writeSetting } from '@ci/workspace';
import type { Detection } from '../detect/detect.js';
import { toOptions } from '../sources/auto.js';

/**
 * Writes what was detected to the project's config, for the keys that no config sets. Returns the
 * keys written.
 */
export async function saveDetection(project: ProjectPlace, found: Detection): Promise<string[]> {
  const unset = readSettings(project, 'project').flatMap(({ key, source }) =>
    source === 'default' ? key : [],
  );
  const settings = Object.entries(toOptions(found)).filter(
    ([key]) => unset.includes(key) && (key !== 'allowHosts' || found.sandbox),
  );
  for (const [key, value] of settings) await writeSetting(project, 'project', key, value);
  return settings.map(([key]) => key);
}
