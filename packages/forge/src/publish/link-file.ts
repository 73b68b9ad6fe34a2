import { readJson, writeJson } from '@ci/files';
import { FORMAT_VERSION, refuseIfNewer } from '@ci/schema';
import { workspaceFile } from '@ci/workspace/internal';
import * as z from 'zod/mini';

const linkSchema = z.object({
  /** The issue that the run is for, and a digest of the text that became its goal. */
  issue: z.optional(z.number()),
  issueDigest: z.optional(z.string()),
  /** The commit that this workspace last pushed. */
  pushed: z.optional(z.string()),
  /** The commit at which this workspace last saw its branch on the remote, if it has not pushed since. */
  seen: z.optional(z.string()),
  /** After `--fresh`: the commit and the pull request that the run before had left on the forge. */
  earlier: z.optional(
    z.object({ commit: z.optional(z.string()), pullRequest: z.optional(z.number()) }),
  ),
  /** This workspace's name in the account on the forge. */
  clone: z.optional(z.string()),
});

/** What ties a workspace to its forge. */
export type Link = z.infer<typeof linkSchema>;

export function readLink(workspacePath: string): Link {
  const path = workspaceFile(workspacePath, 'forge');
  const stored = readJson(path);
  refuseIfNewer(stored, path);
  return linkSchema.safeParse(stored).data ?? {};
}

export function updateLink(workspacePath: string, changes: Link): void {
  writeJson(workspaceFile(workspacePath, 'forge'), {
    v: FORMAT_VERSION,
    ...readLink(workspacePath),
    ...changes,
  });
}
