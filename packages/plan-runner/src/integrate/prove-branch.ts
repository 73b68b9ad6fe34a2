import type { Branch } from '@ci/git/internal';
import { IterateError } from '@ci/schema';
import type { StepState } from '@ci/status/internal';
import {
  type Checked,
  checksOf,
  checksOfResult,
  recordingChecks,
  withResultsOf,
} from '../model/check.js';
import { stateOf, stepsOf } from '../model/event-log.js';
import { failuresAmong } from '../model/proof.js';
import type { Prover } from '../places/prover.js';
import type { IntegratorParts } from './parts.js';

/**
 * Runs the result's checks on the branch's tip. If somebody has added a commit meanwhile, the new tip
 * is proven too. Returns the checks that fail, or undefined if they were cut short.
 * @throws IterateError if the branch has lost work that had landed.
 */
export async function proveBranch(
  branch: Branch,
  prover: Prover,
  parts: IntegratorParts,
): Promise<Checked[] | undefined> {
  const { log } = parts;
  for (;;) {
    const { base = '', tip = '', baseBranch } = log.state.branch ?? {};
    const failures = await proveTree(await branch.treeOf(tip), prover, parts);
    const found = await branch.readTip();
    if (!failures || found === tip) return failures;
    if (!found || !(await branch.isBehind(tip, found)))
      throw new IterateError(
        'BRANCH_MOVED',
        `The branch ${branch.name} was rewritten during the final proof`,
        {
          hint: 'Run it again, and the start says how to go on.',
        },
      );
    log.warn(`${branch.name} has commits that this run did not make. It checks them too.`);
    log.record({ type: 'branch.opened', name: branch.name, base, tip: found, baseBranch });
  }
}

/** Runs the result's checks on a tree. Returns those that fail, or undefined if they were cut short. */
export async function proveTree(
  tree: string,
  prover: Prover,
  { job, log, protection, signal }: IntegratorParts,
): Promise<Checked[] | undefined> {
  const checks = checksOfResult(job, log.state);
  if (checks.length === 0) return [];
  const listener = recordingChecks((event) => log.record(event));
  const isRecorded = (command: string, { results }: StepState): boolean =>
    results.some((it) => it.tree === tree && it.command === log.clean(command));
  const { steps } = log.state;
  const wasHeard = ({ check, result }: Checked): boolean =>
    result.passed && steps.some((it) => isRecorded(check.command, it));
  const proof = await prover.prove(
    { tree, checks, installers: [] },
    { signal, listener, wasHeard },
  );

  // A step that landed in another clone has no results yet. A shared check has just run for only
  // one step, so its pass is recorded for those steps too.
  const elsewhere = stepsOf(job, log.state).flatMap((step) => {
    const state = stateOf(log.state, step);
    const own = state.landed && !state.work ? checksOf(job, log.state, step, 0) : [];
    return own.filter(({ command }) => !isRecorded(command, state));
  });
  for (const { check, result } of withResultsOf(proof?.checked ?? [], elsewhere))
    if (result.passed) listener.finished(check, result);
  await protection.recordAll();
  return proof && failuresAmong(proof.checked);
}
