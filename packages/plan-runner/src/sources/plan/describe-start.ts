import type { Plan } from '@ci/backlog';
import { inRounds, offerDraft } from '@ci/backlog/internal';
import { clip, listSome, plural, shellJoin } from '@ci/schema';
import { nameOf, type StepState } from '@ci/status/internal';
import type { Settings } from '../../model/settings.js';
import type { EarlierProgress } from './claudeloop.js';
import type { PhaseStep } from './compile-phases.js';

interface PlanStart {
  plan: Plan;
  file: string;
  steps: PhaseStep[];
  /** The steps of the last start. */
  known: StepState[];
  earlier?: EarlierProgress;
  settings: Settings;
}

const MAX_NAMED = 5;

/** The warnings about a plan's state that the user should see before it runs. Pure. */
export function describeStart(planStart: PlanStart): string[] {
  const { plan, steps, known, earlier, settings } = planStart;
  return [
    ...describeImport(earlier),
    ...describeSkips(steps),
    ...describeDistrustedMarks(steps, known),
    ...describeEdits(steps, known),
    ...describeOpenBoxes(plan),
    ...describeChain(planStart),
    ...(settings.verify || (settings.reviewsDoubts && settings.evidence !== 'off')
      ? []
      : describeUnproven(steps)),
  ];
}

function describeImport(earlier: EarlierProgress | undefined): string[] {
  const done = [...(earlier?.phases ?? [])].filter(([, { done }]) => done).map(([phase]) => phase);
  if (!earlier || done.length === 0) return [];
  return [
    `Taking ${plural(done.length, 'phase')} as done, from claudeloop's ${earlier.file}: ${labelsOf(done)}`,
  ];
}

function describeSkips(steps: PhaseStep[]): string[] {
  const reasons = new Set(steps.flatMap(({ skipReason }) => skipReason ?? []));
  return [...reasons].map((reason) => {
    const skipped = steps.filter(({ skipReason }) => skipReason === reason);
    const id = shellJoin([skipped[0]?.id ?? '']);
    return `Skipping ${labelsOf(skipped)}: ${reason}. --from ${id} runs from there, and --redo ${id} runs that one alone`;
  });
}

function describeDistrustedMarks(steps: PhaseStep[], known: StepState[]): string[] {
  const skipped = new Set(known.flatMap(({ key, skip }) => (skip ? key : [])));
  const marked = steps.filter(
    (it) => it.status === 'pending' && it.isMarkedDone && !it.redo && !skipped.has(it.key),
  );
  if (marked.length === 0) return [];
  return [
    `Running ${labelsOf(marked)} in spite of the plan's mark: once a run has taken a phase on, only its proof finishes it.`,
  ];
}

function describeEdits(steps: PhaseStep[], known: StepState[]): string[] {
  const digests = new Map(known.map(({ key, digest }) => [key, digest]));
  const keys = new Set(steps.map(({ key }) => key));
  // Marking a phase may change its text, so marked phases are left out.
  const edited = steps.filter(
    ({ key, status, digest, isMarkedDone }) =>
      status === 'completed' && !isMarkedDone && digest !== (digests.get(key) ?? digest),
  );
  const wereMarked = new Set(known.flatMap(({ key, isMarkedDone }) => (isMarkedDone ? key : [])));
  const unticked = steps.filter(
    ({ key, status, isMarkedDone }) =>
      status === 'completed' && !isMarkedDone && wereMarked.has(key),
  );
  const dropped = known.filter(({ key, attempts }) => !keys.has(key) && attempts > 0);
  return [
    ...edited.map(
      (step) =>
        `The text of ${nameOf(step)} has changed since it was done. It is not redone unless you give --from ${shellJoin([step.id])}, or --redo for it alone`,
    ),
    ...unticked.map(
      (step) =>
        `${nameOf(step)} is done, and has lost its mark. It is not redone unless you give --redo ${shellJoin([step.id])}`,
    ),
    ...dropped.map((step) => `'${step.title}' was worked on, and is no longer in the plan.`),
  ];
}

function describeOpenBoxes({ openBoxes }: Plan): string[] {
  if (openBoxes.length === 0) return [];
  const titles = openBoxes.slice(0, 3).map((title) => `"${clip(title, 80)}"`);
  return [
    `These open boxes are in no phase that will run, so they are left to you: ${listSome(titles, 3, openBoxes.length)}`,
  ];
}

function describeChain({ plan, file, steps, settings }: PlanStart): string[] {
  if (settings.parallel === 1 || settings.ahead) return [];
  const rounds = inRounds(steps, settings.parallel, ({ status }) => status !== 'pending');
  if (rounds.length < 2 || rounds.some((round) => round.length > 1)) return [];
  const isImplied = plan.phases.some((it) => !it.hasStatedDependencies && it.dependsOn.length > 0);
  if (!isImplied)
    return [
      '--parallel does nothing here: each phase depends on the one before it. --ahead starts each while the last is being checked.',
    ];
  return [
    `--parallel does nothing here: a phase that states no dependency waits for the one before it. If none needs another, add --independent. ${offerDraft(file)}`,
  ];
}

function describeUnproven(steps: PhaseStep[]): string[] {
  const unproven = steps.filter(
    ({ status, checks }) => status === 'pending' && checks.length === 0,
  );
  if (unproven.length === 0) return [];
  return [
    `There is no check and no review for ${labelsOf(unproven)}, so the result will rest on the agent's word. Add --check or --verify.`,
  ];
}

function labelsOf(phases: { label: string }[]): string {
  return listSome(
    phases.map(({ label }) => label),
    MAX_NAMED,
  );
}
