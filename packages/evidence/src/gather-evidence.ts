import type { Concern, Evidence, Mutant } from '@ci/schema';
import type { Division, FileChange } from './change.js';
import { type Crossed, crossTestsAndCode } from './cross-runs.js';
import { changesInlineTests, isManifest, isProse } from './file-kinds.js';
import { isLinter, type RunChecks, type Trial, type TrialResult } from './trial.js';

/** A change whose checks pass, and a way to run those checks on other files. */
export interface EvidenceRequest {
  division: Division;
  /** The commands of the checks. */
  checks: string[];
  /** The most mutants to try. */
  mutants?: number;
  run: RunChecks;
}

const NOT_CROSSED: Crossed = { seenBy: [], concerns: [], isInconclusive: false };

/** Asks whether the checks can see a change. An error from `run` ends it. */
export async function gatherEvidence({
  division,
  checks,
  mutants: most = 0,
  run: given,
}: EvidenceRequest): Promise<Evidence> {
  const run = withoutRepeats(given);
  const { tests, definitions, code, sources } = division;
  // Tests that share a file with the code cannot be old while the code is new.
  const hasInlineTests = sources.some(changesInlineTests);
  const crossed = hasInlineTests ? NOT_CROSSED : await crossTestsAndCode(division, checks, run);
  const { mutants, killers } =
    most > 0 && sources.length > 0
      ? await (await import('./mutants/try-mutants.js')).tryMutants(sources, most, run)
      : { mutants: [], killers: [] };

  const survivors = mutants.filter(({ killed }) => !killed);
  const seenBy = hasInlineTests && survivors.length === 0 ? killers : crossed.seenBy;
  function findDoubt(): Evidence['doubt'] {
    if (hasInlineTests) return 'inline-tests';
    // Mending a linter's old complaint is often a chore on the side, and says nothing of the task.
    if (seenBy.length > 0)
      return crossed.isOnlyLint && !checks.every(isLinter) ? 'only-linters' : undefined;
    if (crossed.isInconclusive) return 'inconclusive';
    return code.every((it) => isProse(it) || isManifest(it)) ? 'no-code' : 'unseen';
  }
  return {
    seenBy,
    doubt: findDoubt(),
    hasChangedTests: hasInlineTests || tests.length + definitions.length > 0,
    mutants,
    concerns: [...crossed.concerns, ...survivors.map((it) => toConcern(it, sources))],
  };
}

function toConcern({ path, line, change }: Mutant, sources: FileChange[]): Concern {
  const text = sources.find((it) => it.path === path)?.after?.split('\n')[line - 1] ?? '';
  // The text is cut between words, since half of a secret would not be redacted.
  const code = /^.{0,200}(?=\s|$)/.exec(text.trim())?.[0];
  return {
    kind: 'mutant-survived',
    path,
    line,
    code,
    message: `The checks pass although, on line ${line}, ${change}`,
  };
}

/** A result that is already known is not run again. */
function withoutRepeats(run: RunChecks): RunChecks {
  const known = new Map<string, Promise<TrialResult[]>>();
  return (trial: Trial) => {
    if (trial.mutated) return run(trial);
    const key = JSON.stringify(trial.undone);
    const results = known.get(key) ?? run(trial);
    known.set(key, results);
    return results;
  };
}
