import { resolve } from 'node:path';
import { realPath, resolveConfigured } from '@ci/files';
import { belongsToOtherUser } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';

const DEFAULT_ROOT = '/tmp/muzzle';

export interface RootRequest {
  project: Project;
  env: NodeJS.ProcessEnv;
  /** The parent folder of the run folders. It overrides `MUZZLE_WORKSPACE_ROOT` and muzzle.yaml. */
  root?: string;
}

/** The parent folder of the run folders. `configured` is the value in the manifest. */
export function chooseRoot(
  { project, env, root }: RootRequest,
  configured: string | undefined,
): string {
  const wanted = root || env.MUZZLE_WORKSPACE_ROOT || configured || DEFAULT_ROOT;
  const path = resolveConfigured(wanted, project);
  // On a shared machine, the default folder may already belong to another user.
  if (path === DEFAULT_ROOT && belongsToOtherUser(path))
    return resolve(realPath('/tmp'), `muzzle-${process.getuid?.()}`);
  return realPath(path);
}
