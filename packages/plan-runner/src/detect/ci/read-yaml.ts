import { parse } from 'yaml';
import type { ProjectFiles } from '../project-files.js';
import { mapOf } from './job.js';

/** GitLab's `!reference [job, key]` is read as `{ reference: [job, key] }`. */
const REFERENCE = {
  tag: '!reference',
  collection: 'seq',
  resolve: (list: { toJSON(): unknown }) => ({ reference: list.toJSON() }),
} as const;

/** A file's top-level mapping. A file that cannot be parsed has none, since mending it may be the goal. */
export function readYaml({ read }: ProjectFiles, path: string): Record<string, unknown> {
  try {
    return mapOf(
      parse(read(path), {
        merge: true,
        uniqueKeys: false,
        logLevel: 'error',
        customTags: [REFERENCE],
        maxAliasCount: 2000,
      }),
    );
  } catch {
    return {};
  }
}
