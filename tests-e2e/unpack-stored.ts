import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { plainProject, type TempProject } from '@ci/testkit';

const WORKTREES = [
  '../home/.local/state/claude-iterate/worktrees',
  '../home/claude-iterate-worktrees',
];

/**
 * Moves an archive of what a release left in /tmp/example, in a project and in a home folder, to a
 * folder of this test's. With `port`, every address on loopback that it holds is changed to that.
 */
export function unpackStored(archive: string, { port }: { port?: number } = {}): TempProject {
  const project = plainProject();
  const base = project.path('..');
  const path = join(import.meta.dirname, 'stored', archive);
  execFileSync('tar', ['xzf', path, '--no-same-owner'], { cwd: base });

  const changes: [string | RegExp, string][] = [['/tmp/example', base]];
  if (port) changes.push([/127\.0\.0\.1:\d+/g, `127.0.0.1:${port}`]);
  const worktrees = WORKTREES.find((it) => project.exists(it)) ?? '';
  for (const from of worktrees ? readdirSync(project.path(worktrees)) : []) {
    const workspace = from.replace(/-\w+$/, '');
    const to = `${workspace}-${digestOfWorkspace(project, workspace).slice(0, 10)}`;
    renameSync(project.path(join(worktrees, from)), project.path(join(worktrees, to)));
    changes.push([from, to]);
  }

  for (const name of readdirSync(base, { recursive: true, encoding: 'utf8' })) {
    const file = join(base, name);
    if (
      !/(\.jsonl?|\/gitdir|\/alternates|\/\.git|\/\.git\/config)$/.test(name) ||
      !statSync(file).isFile()
    )
      continue;
    const moved = changes.reduce(
      (text, [from, to]) => text.replaceAll(from, to),
      project.read(file),
    );
    project.write({ [file]: moved });
  }
  return project;
}

/** What is kept outside the project is named by this digest of its workspace's path. */
export function digestOfWorkspace(project: TempProject, name: string): string {
  const path = project.path(`claude-iterate/workspaces/${name}`);
  return createHash('sha256').update(path).digest('hex').slice(0, 32);
}
