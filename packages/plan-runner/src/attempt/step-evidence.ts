import { isDeepStrictEqual } from 'node:util';
import {
  type Change,
  type Division,
  divide,
  type FileChange,
  findConcerns,
  gatherEvidence,
  type RunChecks,
} from '@ci/evidence';
import { findChangedMeasure, findFailingWithout, listChangedTests } from '@ci/evidence/internal';
import { digestText } from '@ci/files';
import type { CheckResult, Concern, Evidence, Violation, Work } from '@ci/schema';
import { evidenceSchema } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import { asList, type Check, isVisible, visibleCommands, withTimeLimit } from '../model/check.js';
import { matcherOfAny } from '../model/path-patterns.js';
import { type Lab, withLab } from '../model/place.js';
import { wantsEvidence } from '../model/proof.js';
import type { Attempt } from './attempt.js';

interface Reading {
  change: Change;
  division: Division;
}

/** Asks @ci/evidence about one attempt's work, and records the answers. */
export class StepEvidence {
  readonly #attempt: Attempt;
  readonly #work: Work;
  readonly #labs: Lab[] = [];
  readonly #readings = new Map<string, Promise<Reading>>();
  #gathering: Promise<Evidence | undefined> | undefined;
  #concerns: Concern[];

  constructor(attempt: Attempt, work: Work) {
    this.#attempt = attempt;
    this.#work = work;
    this.#concerns = attempt.spec.past.concerns ?? [];
  }

  /** Whether the step wants evidence, and has checks that could give it. */
  get isWanted(): boolean {
    const { step, checks } = this.#attempt.spec;
    return wantsEvidence(step.policy) && checks.length > 0;
  }

  /** Records the concerns that can be read from the work, and those of its evidence. */
  async raiseConcerns(evidence = this.#known()): Promise<Concern[]> {
    const { spec, io } = this.#attempt;
    if (spec.step.isCommand) return [];
    const concerns = [
      ...findConcerns((await this.#read(spec)).division),
      ...(evidence?.concerns ?? []),
    ];
    if (!isDeepStrictEqual(concerns, this.#concerns))
      io.emit({ type: 'concerns.found', step: spec.step.id, concerns });
    this.#concerns = concerns;
    return concerns;
  }

  /** What the work has changed of the step's measure, and of the tests that are frozen. */
  async findFrozenEdits(): Promise<Violation[]> {
    const { spec, io } = this.#attempt;
    const { step, past } = spec;
    const ofMeasure = step.measure
      ? await findChangedMeasure((await this.#read()).change, step.measure.command)
      : [];
    const violations = [...ofMeasure, ...(await this.#findFrozenTests())].map(
      ({ path: name, before, after }): Violation => ({
        kind: 'file',
        name,
        change: after === undefined ? 'deleted' : before === undefined ? 'added' : 'modified',
      }),
    );
    if (!isDeepStrictEqual(violations, past.frozenEdits ?? []))
      io.emit({ type: 'frozen.checked', step: step.id, violations });
    return violations;
  }

  async isUnchanged(): Promise<boolean> {
    return (await this.#read()).change.changed.length === 0;
  }

  async listChangedTests(): Promise<string[]> {
    return listChangedTests((await this.#read()).division);
  }

  /** The existing tests that the work has changed, if they are frozen because the shared checks fail without it. */
  async #findFrozenTests(): Promise<FileChange[]> {
    const { spec } = this.#attempt;
    const { step, checks } = spec;
    const shared = checks.filter(
      (it) => isVisible(it) && !step.policy.ownChecks?.includes(it.command),
    );
    const { division } = await this.#read();
    const edited =
      spec.mayFreezeTests && shared.length > 0
        ? division.tests.filter(({ before }) => before !== undefined)
        : [];
    const failing =
      edited.length > 0 && (await this.#inLab(asList(shared), [], findFailingWithout));
    // A linter's complaint may be about a test, which must then be edited.
    const isFrozen = failing && failing.seenBy.length > 0 && !failing.isOnlyLint;
    return isFrozen ? edited : [];
  }

  /** Whether the work has new tests, and has kept every line of the old ones. */
  async onlyAddsTests(): Promise<boolean> {
    const { tests } = (await this.#read()).division;
    const keepsAll = ({ before, after }: FileChange): boolean => {
      const lines = new Set(after?.split('\n'));
      return before === undefined || before.split('\n').every((it) => lines.has(it));
    };
    return tests.length > 0 && tests.every(keepsAll);
  }

  /** The checks that fail on the step's old tree, and pass now. Undefined if they were cut short. */
  async findFixedChecks({ required }: Candidate): Promise<string[] | undefined> {
    return (await this.#inLab(this.#attempt.spec.checks, required, findFailingWithout))?.seenBy;
  }

  /**
   * Gathers the evidence, once. `proven` are the checks that the caller will see pass on this work, and
   * `timed` any results that tell how long the checks take. Returns undefined if it was cut short.
   */
  gather(proven: string[], timed: CheckResult[] = []): Promise<Evidence | undefined> {
    if (this.#gathering) return this.#gathering;
    const known = this.#known();
    this.#gathering = known ? Promise.resolve(known) : this.#gather(proven, timed);
    // The caller may lose interest, if the checks fail meanwhile.
    this.#gathering.catch(() => undefined);
    return this.#gathering;
  }

  /** Records evidence as that of the candidate. */
  async record(candidate: Candidate, evidence: Evidence): Promise<Candidate> {
    const { spec, io } = this.#attempt;

    const digest = this.#digest();
    const isReturned =
      (spec.mayReturnMutants && evidence.mutants.some(({ killed }) => !killed)) || undefined;
    // An attempt that has come as far as its review has recorded its evidence.
    const isRecorded =
      spec.resume?.stage === 'proof' && spec.resume.review && spec.past.evidence?.digest === digest;
    if (!isRecorded)
      io.emit({
        type: 'evidence.found',
        step: spec.step.id,
        attempt: spec.attempt,
        evidence,
        digest,
        isReturned,
      });
    return {
      ...candidate,
      evidence: { ...evidence, digest },
      isReturned,
      concerns: await this.raiseConcerns(evidence),
    };
  }

  /** Begins no further trial. */
  async close(): Promise<void> {
    await Promise.all(this.#labs.map((lab) => lab.close()));
  }

  async #gather(proven: string[], timed: CheckResult[]): Promise<Evidence | undefined> {
    const { spec, io } = this.#attempt;
    io.emit({ type: 'evidence.started', step: spec.step.id, attempt: spec.attempt });
    const { division } = await this.#read();
    const request = {
      division,
      checks: visibleCommands(spec.checks),
      mutants: spec.settings.mutants,
    };
    const checks = spec.checks.map((check) => withTimeLimit(check, [...timed, ...spec.baseline]));
    const evidence = await this.#inLab(checks, proven, (run) =>
      gatherEvidence({ ...request, run }),
    );
    return evidence && spec.isOldConflicted
      ? { ...evidence, seenBy: [], doubt: 'inconclusive' }
      : evidence;
  }

  async #inLab<Result>(
    checks: Check[],
    proven: string[],
    body: (run: RunChecks) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { spec, io, place } = this.#attempt;
    const { changed } = (await this.#read()).change;
    const lab = place.openLab?.({ ...spec.old, changed, checks, proven, signal: io.signal });
    if (!lab) return undefined;
    this.#labs.push(lab);
    return withLab(lab, body);
  }

  #read({ base }: { base?: string } = this.#attempt.spec.old): Promise<Reading> {
    const { spec, place } = this.#attempt;
    const read = async (): Promise<Reading> => {
      const all = await place.readVersions({ ...spec, base }, this.#work);
      const change = {
        ...all,
        changed: all.changed.filter((it) => !spec.step.policy.bookkeepingFiles.includes(it)),
      };
      // A hidden check is left out, since a concern names the files that a check runs.
      const options = {
        checks: visibleCommands(spec.checks),
        isTest: matcherOfAny(spec.settings.tests),
      };
      return { change, division: await divide(change, options) };
    };
    const key = `${base} ${this.#tree}`;
    const reading = this.#readings.get(key) ?? read();
    this.#readings.set(key, reading);
    return reading;
  }

  /** The evidence of an earlier attempt or start, if it was gathered on these very files. */
  #known(): Evidence | undefined {
    const { evidence } = this.#attempt.spec.past;
    return this.isWanted && evidence?.digest === this.#digest()
      ? evidenceSchema.parse(evidence)
      : undefined;
  }

  #digest(): string {
    const { spec } = this.#attempt;
    const { tests, mutants, setup } = spec.settings;
    const commands = spec.checks.map(({ command, hiddenCommand }) => hiddenCommand ?? command);
    return digestText(
      JSON.stringify([
        this.#tree,
        spec.old.base ?? this.#attempt.place.begunFrom,
        commands,
        setup,
        tests,
        mutants,
      ]),
    );
  }

  /** The place's git tree, without the suffix that stands for its ignored files. */
  get #tree(): string {
    return this.#attempt.place.tree.replace(/\+.*/, '');
  }
}
