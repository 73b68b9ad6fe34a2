import type { Trial } from '@ci/evidence';
import { type TreePair } from '@ci/git/internal';
import type { CheckResult } from '@ci/schema';
import { type Check, checksOfTrial, isVisible } from '../model/check.js';
import { type Lab, type LabRequest, TrialCutShort } from '../model/place.js';
import type { ProofRequest, Prover } from './prover.js';

interface Parts extends Pick<LabRequest, 'checks' | 'proven' | 'signal'> {
  prover: Prover;
  trees: TreePair;
  /** Returns what the checkouts are to be prepared with. */
  prepare(this: void): Promise<Pick<ProofRequest, 'installers' | 'keepsBaseline'>>;
}

/** Runs trials in the clean checkouts, beside the run's other checks. */
export function openCheckoutLab({ prover, trees, checks, proven, signal, prepare }: Parts): Lab {
  const closed = new AbortController();

  async function runOn(tree: string, list: Check[]): Promise<CheckResult[]> {
    const request = { ...(await prepare()), tree, checks: list, mayReuseSetup: true };
    const proof = await prover.prove(request, { signal, unwanted: closed.signal });
    if (!proof) throw new TrialCutShort();
    return proof.checked.map(({ result }) => result);
  }

  async function run(trial: Trial): Promise<CheckResult[]> {
    const tree = await trees.mix(trial);
    const list = checksOfTrial(checks, trial);
    const visible = list.filter(isVisible);
    // A baseline has no hidden checks, and they would not have run after its failure anyway.
    const known =
      visible.length < list.length && prover.hasBegun(tree, visible)
        ? await runOn(tree, visible)
        : [];
    return known.some(({ passed }) => !passed) ? known : runOn(tree, list);
  }

  return {
    run: async (trial) =>
      (await run(trial)).map((it) => ({ ...it, canPass: proven.includes(it.command) })),
    close: async () => closed.abort(),
  };
}
