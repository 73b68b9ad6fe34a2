import { mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { digestText, listFolder, realPath, statIfPresent } from '@ci/files';
import { copyTree, removeLargeTree } from '@ci/files/internal';
import { Relocation, relocateDependencies } from '@ci/git/internal';
import type { Project } from '@ci/workspace';

/** A temporary copy of the project, which has its ignored files but not its workspaces. */
export interface ProjectCopy {
  root: string;
  /** The variables that a program needs in the copy, so that none leads it to the project itself. */
  variables(this: void): Promise<Record<string, string>>;
  /** Deletes the copy, with its parent folder. */
  remove(this: void): Promise<void>;
}

/** @throws IterateError with the code `NOT_COPIED` if the project cannot be copied. */
export async function copyProject(
  { root, workspacesDir, archiveDir }: Project,
  { env, signal }: { env: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<ProjectCopy> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), prefixOf(root))));
  const relocation = new Relocation({ top: realPath(root), root, env });
  const copy: ProjectCopy = {
    root: join(folder, basename(root)),
    variables: () => relocation.variablesFor(copy.root, `${copy.root}.tools`),
    remove: (): Promise<void> => removeLargeTree(folder),
  };
  const dotGit = join(root, '.git');
  // In a linked worktree this file would lead git from the copy to the user's own index.
  const gitLink = statIfPresent(dotGit)?.isFile() ? [dotGit] : [];
  try {
    const leaveOut = [workspacesDir, archiveDir, ...gitLink, folder];
    await copyTree(root, copy.root, { leaveOut, env, signal });
    // A link would lead to the user's own environment.
    for (const entry of readdirSync(copy.root, { withFileTypes: true }))
      if (entry.isDirectory())
        relocateDependencies(join(copy.root, entry.name), { from: root, to: copy.root });
    return copy;
  } catch (error) {
    await copy.remove();
    throw error;
  }
}

/** Runs `body` in a copy of the project, which is then deleted. */
export async function inProjectCopy<Result>(
  project: Project,
  options: { env: NodeJS.ProcessEnv },
  body: (copy: string) => Promise<Result>,
): Promise<Result> {
  const { root, remove } = await copyProject(project, options);
  return body(root).finally(remove);
}

/** Deletes the copies that a killed run has left. They hold the project's ignored files, such as its `.env`. */
export async function removeLeftCopies({ root }: Project): Promise<void> {
  for (const name of listFolder(tmpdir()).filter((it) => it.startsWith(prefixOf(root))))
    await removeLargeTree(join(tmpdir(), name)).catch(() => undefined);
}

function prefixOf(root: string): string {
  return `claude-iterate-copy-${digestText(root).slice(0, 10)}-`;
}
