import { ask, type Repository } from '@ci/git/internal';
import { invalidOption } from '../model/invalid-option.js';

const USUAL_BASES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

/**
 * The commit at which HEAD left `base`, which is by default the repository's main branch.
 * @throws IterateError if there is no such commit, or HEAD has no commit after it.
 */
export async function findBase(
  { git, head }: Repository,
  base: string | undefined,
): Promise<{ name: string; commit: string }> {
  for (const name of base === undefined ? USUAL_BASES : [base]) {
    const tip = await ask(git, [
      'rev-parse',
      '--verify',
      '--quiet',
      '--end-of-options',
      `${name}^{commit}`,
    ]);
    if (!tip) continue;
    const commit = await ask(git, ['merge-base', tip, head]);
    if (!commit)
      throw invalidOption(
        `HEAD has no commit in common with ${name}`,
        'If this clone is shallow, run: git fetch --unshallow',
      );
    if (commit !== head) return { name, commit };
    throw invalidOption(
      `HEAD has no commit that ${name} lacks`,
      'Commit the work, or judge the last commit with: --base HEAD~1',
    );
  }
  throw invalidOption(
    base === undefined
      ? 'There is no main branch to compare with'
      : `There is no branch or commit '${base}'`,
    'Give --base the branch or commit that the work began from. In CI, fetch it first.',
  );
}
