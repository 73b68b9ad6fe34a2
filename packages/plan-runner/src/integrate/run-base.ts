import { findBranchTip, type Repository } from '@ci/git/internal';
import { fixedBaseOf } from '@ci/status/internal';
import { invalidOption } from '../model/invalid-option.js';
import type { RunBase } from '../model/upstream.js';
import type { IntegratorParts } from './parts.js';

/**
 * The base of a run that has no upstream. Once the run has begun, it no longer depends on what the user has checked out.
 * @throws IterateError if `--base` names no branch.
 */
export async function findRunBase(
  repository: Repository,
  { job, log }: IntegratorParts,
): Promise<RunBase> {
  const { base: given, forgeRemote } = job.settings;
  const fixed = fixedBaseOf(log.state);
  const name = fixed ?? given ?? repository.branch;
  const commit = name && (await findBranchTip(repository, name, forgeRemote));
  if (commit) return { name, commit };
  if (given && !fixed)
    throw invalidOption(
      `There is no branch '${given}'`,
      "Give --base a branch's name, without its remote. Fetch it first if need be.",
    );
  return { name, commit: (fixed && log.state.branch?.base) || repository.head };
}
