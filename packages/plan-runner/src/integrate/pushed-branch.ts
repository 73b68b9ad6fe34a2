import type { Branch } from '@ci/git/internal';
import { IterateError, type JournalEvent, plural } from '@ci/schema';
import { type Untimed } from '@ci/schema/internal';
import { concernsIn, levelIn, stepTrailerOf } from '../model/commit-message.js';
import { type Opening, planOpening } from './branch-opening.js';
import type { IntegratorParts } from './parts.js';

interface Facts extends Pick<IntegratorParts, 'job' | 'log' | 'upstream'> {
  /** The local branch's commit, if it exists. */
  found: string | undefined;
  head: string;
}

type Landings = Untimed<JournalEvent>[];

/**
 * Decides where the branch starts, given any commits pushed to it from elsewhere, as by an earlier
 * CI job. `landings` are the events for the steps that landed there. Changes nothing.
 */
export async function planOpeningWithPushed(
  branch: Branch,
  facts: Facts,
): Promise<Opening & { landings: Landings }> {
  const opening = await chooseOpening(branch, facts);
  const { base, tip } = opening;
  // A rebase may have taken the old base off the branch.
  if (await branch.isBehind(base, tip)) return opening;
  return { ...opening, base: (await branch.findMergeBase(facts.head, tip)) ?? base };
}

async function chooseOpening(
  branch: Branch,
  facts: Facts,
): Promise<Opening & { landings: Landings }> {
  const { job, log, upstream, found, head } = facts;
  const { branch: known } = log.state;
  // After a squash merge, the base has the branch's work but not its commits.
  const last = found ?? known?.tip;
  if (upstream?.merged && last && (await branch.isBehind(last, upstream.merged)))
    return { base: head, tip: head, warnings: [], landings: [] };
  const local = {
    found,
    head,
    known,
    acceptChanges: job.settings.acceptChanges,
    sync: job.settings.sync,
  };
  // The journal is gone after `git clean -x`, and the branch's own commits then say what has landed.
  const isForgotten =
    !known && found && !(upstream?.pushed && (await branch.isBehind(found, upstream.pushed)));
  const pushed = isForgotten
    ? found
    : upstream
      ? upstream.pushed
      : !known && !job.settings.fresh && (await branch.readPushed(job.settings.forgeRemote));
  const isAhead =
    pushed &&
    pushed !== known?.tip &&
    !(await branch.isBehind(pushed, head)) &&
    (!found || (await branch.isBehind(found, pushed)));
  if (isAhead && known?.isFromBeforeReset)
    throw pushedBeforeReset(branch, job.settings.forgeRemote);

  const landings = isAhead
    ? await findLandings(branch, { from: known?.tip ?? head, to: pushed }, facts)
    : [];
  // If there is no pull request to update, a pushed branch that has none of this run's steps is ignored.
  if (!isAhead || ((isForgotten || !upstream) && landings.length === 0))
    return { ...(await planOpening(branch, local)), landings: [] };
  const count = landings.filter(({ type }) => type === 'step.landed').length;
  const where = isForgotten ? branch.name : `${job.settings.forgeRemote}/${branch.name}`;
  const warning =
    count > 0
      ? `Carrying on from ${where}, where ${plural(count, 'step')} landed already.`
      : `${where} has commits that this run did not make or check. It builds on them.`;
  const base =
    known && known.base !== known.tip ? known.base : await branch.findMergeBase(head, pushed);
  return { base: base ?? head, tip: pushed, warnings: [warning], landings };
}

/**
 * Finds the steps that landed in these commits. A step is identified by its title and text, so an
 * edited step is done again.
 */
async function findLandings(
  branch: Branch,
  { from, to }: { from: string; to: string },
  { job, log }: Facts,
): Promise<Landings> {
  // A rewritten commit still has its trailer, which says nothing of what a reopened step was asked since.
  const isRewritten = !(await branch.isBehind(from, to));
  const done = new Set(
    log.state.steps.flatMap(({ key, status, landed }) =>
      status === 'completed' || (landed && isRewritten) ? key : [],
    ),
  );
  const open = new Map(
    job.steps
      .filter(({ key }) => !done.has(key))
      .map((it) => [log.clean(stepTrailerOf(it)), it.id]),
  );
  return (await branch.listCommits(from, to)).flatMap(({ commit, parent, trailers }): Landings => {
    const step = trailers.map((line) => open.get(line)).find(Boolean);
    if (step === undefined) return [];
    const concerns = concernsIn(trailers);
    const raised: Landings =
      concerns.length > 0 ? [{ type: 'concerns.found', step, concerns }] : [];
    return [...raised, { type: 'step.landed', step, commit, parent, level: levelIn(trailers) }];
  });
}

function pushedBeforeReset({ name }: Branch, remote: string): IterateError {
  return new IterateError(
    'BRANCH_EXISTS',
    `${remote}/${name} holds unmerged work from before the reset`,
    {
      hint: `Delete it with "git push ${remote} --delete ${name}", or give this run another name.`,
    },
  );
}
