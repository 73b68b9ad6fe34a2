import { join } from 'node:path';
import { IterateError, listSome, plural } from '@ci/schema/internal';
import { nameOf, type StepState } from '@ci/status/internal';
import type { Settings } from '../../model/job.js';
import type { Step, StepPolicy } from '../../model/step.js';
import { basePolicy } from '../resolve-start.js';
import type { EarlierProgress } from './claudeloop.js';
import { newKey } from './match-phases.js';
import { idKey } from './parse/headings.js';
import type { Phase, Plan } from './parse/parse-plan.js';

export interface PhaseStep extends Step {
  label: string;
  /** What this start finds it as. */
  status: 'pending' | 'completed' | 'skipped';
}

interface Facts {
  plan: Plan;
  /** The steps of the last start, and which of them each phase is. */
  known: StepState[];
  matches: Map<Phase, StepState>;
  earlier?: EarlierProgress;
  from?: string;
  /** The plan's path in the project. */
  file: string;
  settings: Settings;
  /** The config's checks, which are for every phase. */
  checks: string[];
  stepsDir: string;
}

const MOST_NAMED = 5;

/** About 25,000 tokens. */
const LONGEST_CONTEXT = 100_000;

const WORDS = { subject: 'phase', ends: 'phase', unit: 'attempt', Unit: 'Attempt' };

/** A plan's phases as steps, and what the user should know of how they stand. Pure. */
export function compilePhases(facts: Facts): { steps: PhaseStep[]; warnings: string[] } {
  const { plan, known, matches, earlier, from, file, settings } = facts;
  const first = from === undefined ? undefined : indexOfPhase(plan.phases, from);
  const taken = new Set(known.map(({ key }) => key));
  const policy: StepPolicy = {
    ...basePolicy(settings),
    doneWhen: 'claim-or-proof',
    maxAttempts: settings.maxAttempts,
    bookkeepingFiles: [file],
    waitsForBaseline: !settings.branch,
    words: { attempt: 'attempt', task: 'the phase' },
  };
  const view = {
    ...WORDS,
    planFile: file,
    context: plan.context.slice(0, LONGEST_CONTEXT),
    isContextCut: plan.context.length > LONGEST_CONTEXT,
    isParallel: settings.parallel > 1,
  };

  const steps = plan.phases.map((phase, index): PhaseStep => {
    const { id, label, title, digest, dependsOn, isMarkedDone } = phase;
    const before = matches.get(phase);
    const imported = earlier?.phases.get(phase);
    const key = before?.key ?? newKey(phase, taken);
    const folder = join(facts.stepsDir, key);
    const isAskedFor = first === undefined ? undefined : index >= first;
    const skip = skipOf(phase, before, isAskedFor);
    const isDone = !isAskedFor && (before?.status === 'completed' || imported?.done);
    return {
      id,
      key,
      label,
      title,
      digest,
      dependsOn,
      isMarkedDone,
      imported,
      skip,
      status: isDone ? 'completed' : skip ? 'skipped' : 'pending',
      checks: [...new Set([...phase.checks, ...plan.checks, ...facts.checks])],
      task: phase.text,
      policy,
      briefing: { template: 'phase', view },
      heading: nameOf(phase),
      redo: isAskedFor ? `--from ${from} asks for it again` : undefined,
      folder,
      statusFile: join(folder, '.status.json'),
      todoFile: join(folder, 'TODO.md'),
      workingDir: join(folder, 'working'),
      verdictFile: {
        path: join(folder, settings.verification.reportFilename),
        title: `Verification of ${label}`,
      },
    };
  });
  return {
    steps,
    warnings: [...describeImport(earlier), ...describeSkips(steps), ...describeEdits(steps, known)],
  };
}

/** What `--from` settled holds for later starts too, so that they carry on where it began. */
function skipOf(
  { isMarkedDone }: Phase,
  before: StepState | undefined,
  isAskedFor?: boolean,
): Step['skip'] {
  if (isAskedFor) return undefined;
  const wasAskedFor = before?.isMarkedDone && !before.skip;
  if (isMarkedDone && !wasAskedFor) return 'marked';
  return isAskedFor === false || before?.skip === 'from' ? 'from' : undefined;
}

function indexOfPhase(phases: Phase[], from: string): number {
  const wanted = idKey(from.trim().replace(/^(phase|task|step)\s*/i, ''));
  const index = phases.findIndex(({ id }) => idKey(id) === wanted);
  if (index >= 0) return index;
  const ids = phases.map(({ id }) => id);
  throw new IterateError('INVALID_OPTION', `The plan has no phase '${from}'`, {
    hint: `Give --from one of: ${listSome(ids, 30)}`,
  });
}

function describeImport(earlier: EarlierProgress | undefined): string[] {
  const done = [...(earlier?.phases ?? [])].filter(([, { done }]) => done).map(([phase]) => phase);
  if (!earlier || done.length === 0) return [];
  return [
    `Taking ${plural(done.length, 'phase')} as done, from claudeloop's ${earlier.file}: ${labelsOf(done)}`,
  ];
}

function describeSkips(steps: PhaseStep[]): string[] {
  const reasons = { marked: 'marked as done in the plan', from: 'passed over by --from' };
  return Object.entries(reasons).flatMap(([skip, reason]) => {
    const skipped = steps.filter((step) => step.status === 'skipped' && step.skip === skip);
    const [first] = skipped;
    return first
      ? `Skipping ${labelsOf(skipped)}: ${reason}. To run from there, use --from ${first.id}`
      : [];
  });
}

function describeEdits(steps: PhaseStep[], known: StepState[]): string[] {
  const digests = new Map(known.map(({ key, digest }) => [key, digest]));
  const keys = new Set(steps.map(({ key }) => key));
  const edited = steps.filter(
    ({ key, status, digest }) => status === 'completed' && digest !== (digests.get(key) ?? digest),
  );
  const dropped = known.filter(({ key, attempts }) => !keys.has(key) && attempts > 0);
  return [
    ...edited.map(
      (step) =>
        `The text of ${nameOf(step)} has changed since it was done. It is not redone unless you give --from ${step.id}`,
    ),
    ...dropped.map((step) => `'${step.title}' was worked on, and is no longer in the plan.`),
  ];
}

export function labelsOf(phases: { label: string }[]): string {
  return listSome(
    phases.map(({ label }) => label),
    MOST_NAMED,
  );
}
