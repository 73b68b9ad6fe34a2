import { existsSync } from 'node:fs';
import { type RunOptions, toIterateError } from '@ci/schema';
import { readSnapshot, workspacePath } from '@ci/workspace/internal';
import { branchNameOf } from '../branch-name.js';
import type { Advice } from '../forge.js';
import { readLink } from '../publish/link-file.js';
import { readRemoteState } from '../publish/remote-state.js';
import { connect, type ForgeRequest } from './connect.js';

/** What a forge would make of a run. */
export interface Examination {
  /** The repository and the token, for people. It is absent if the forge cannot be used at all. */
  description?: string;
  /** Why a run would be refused. */
  refusal?: Advice;
  advice: Advice[];
}

/** Checks the token, its rights and the repository's settings, and for a `run` also its base. It changes nothing on the forge. */
export async function examineForge(
  request: ForgeRequest,
  run?: { name: string; isIssue: boolean } & Pick<RunOptions, 'base' | 'acceptChanges'>,
): Promise<Examination> {
  const found: Examination = { advice: [] };
  const onNotice = (problem: string): void => void found.advice.push({ problem, remedy: '' });
  try {
    // Someone is waiting for the answer, so only a moment's trouble is waited out.
    const connection = await connect({ ...request, onNotice }, { maxWait: '500ms' });
    const { forge, remote, repo, user, kind = 'a token' } = connection;
    const branch = branchNameOf(run?.name ?? 'doctor');
    found.description = `${repo}, with ${kind}${user ? ` of ${user}` : ''}`;
    found.advice.push(...(await forge.examine(branch)));
    await remote.checkPush(branch);
    if (!run) return found;
    const path = workspacePath(request.project, run.name);
    const state = existsSync(path) ? readSnapshot({ name: run.name, path }).run : undefined;
    const { base, remoteBranch } = await readRemoteState(connection, {
      ...run,
      run: state,
      link: readLink(path),
    });
    const { commit } = base;
    await remoteBranch.vet(
      state?.begun && state.branch ? state.branch : { base: commit, tip: commit },
    );
    found.description += `, against ${base.name}`;
  } catch (error) {
    const { message: problem, hint: remedy } = toIterateError(error);
    found.refusal = { problem, remedy };
  }
  return found;
}
