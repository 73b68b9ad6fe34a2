import { readFile } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import { statIfPresent } from '@ci/files';
import { type Git, splitEntries } from './git.js';
import { toProjectPath } from './project-path.js';

/** The project as it was at an earlier time. */
interface Earlier {
  root: string;
  time: number;
  read(path: string): Promise<Buffer | undefined>;
}

/** The files under a folder that are ignored by a rule which is newer than `earlier`. */
export async function newlyIgnored(git: Git, folder: string, earlier: Earlier): Promise<string[]> {
  const input = await git([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    `:(literal)${folder}`,
  ]);
  if (input.length === 0) return [];
  const fields = splitEntries(await git(['check-ignore', '-z', '--verbose', '--stdin'], { input }));
  const prefix = (await git(['rev-parse', '--show-prefix'])).toString().trim();

  const oldRules = new Map<string, string[]>();
  const files: string[] = [];
  for (let at = 0; at < fields.length; at += 4) {
    const [source = '', , rule = '', path = ''] = fields.slice(at, at + 4);
    // Rules from the repository's and the user's own exclude files are trusted, since an agent
    // cannot reach those files.
    if (basename(source) !== '.gitignore' || isAbsolute(source)) continue;
    if (!oldRules.has(source)) {
      const file = toProjectPath(prefix, source);
      // A cache's `.gitignore` ignores itself, and so is in no checkpoint.
      const isUntouched = (statIfPresent(join(earlier.root, file))?.ctimeMs ?? 0) < earlier.time;
      const content = isUntouched
        ? await readFile(join(earlier.root, file)).catch(() => undefined)
        : await earlier.read(file);
      const text = content?.toString() ?? '';
      oldRules.set(
        source,
        text.split('\n').map((line) => line.trim()),
      );
    }
    if (!oldRules.get(source)?.includes(rule.trim())) files.push(path);
  }
  return files;
}
