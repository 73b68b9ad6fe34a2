import { shellJoin } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { namesStep } from '../../model/check.js';
import type { Job } from '../../model/job.js';
import type { Settings } from '../../model/settings.js';
import { filesOfStep, type PhaseStep } from './compile-phases.js';

/** What a plan's follow-ups are made from. */
export interface FollowUpInput {
  phases: PhaseStep[];
  /** The checks that every phase has. */
  sharedChecks: string[];
  /** The policy and the prompt's values that all phases start from. */
  common: Pick<Step, 'policy' | 'briefing'>;
  settings: Settings;
  stepsDir: string;
}

type Outline = Required<Pick<Step, 'id' | 'title' | 'added'>>;

/** With more checks than this, as for many files, a follow-up has the shared ones. The final proof runs them all. */
const MAX_CHECKS = 50;

const KINDS = {
  feedback: {
    label: 'Feedback',
    task: 'The user has read the result, and asks for more. Do all that their notes below ask for. If a note asks a question, answer it in your summary.',
  },
  'catch-up': {
    label: 'Catch-up',
    task: "Commits from elsewhere have been merged into the run's work, and the two conflict, or fail a check together. Make them work together, and change nothing else.",
  },
};

/** The steps that earlier starts have added to a plan, and a way to add the next. Pure. */
export function compileFollowUps(
  earlier: Pick<Step, 'id' | 'title' | 'added'>[],
  input: FollowUpInput,
): { steps: PhaseStep[]; addStep: Job['addStep'] } {
  const all: PhaseStep[] = [];
  function add(outline: Outline): PhaseStep {
    const step = compileFollowUp(outline, all.at(-1), input);
    all.push(step);
    return step;
  }
  return {
    steps: earlier.flatMap(({ id, title, added }) => (added ? add({ id, title, added }) : [])),
    addStep({ title, notes = [], incoming }) {
      const kind = incoming ? 'catch-up' : 'feedback';
      const taken = new Set([...input.phases, ...all].flatMap(({ id, key }) => [id, key]));
      let number = 1;
      while (taken.has(`${kind}-${number}`)) number += 1;
      return add({
        id: `${kind}-${number}`,
        title,
        added: { kind, notes: notes.map(({ id }) => id) },
      });
    },
  };
}

function compileFollowUp(
  outline: Outline,
  previous: Step | undefined,
  input: FollowUpInput,
): PhaseStep {
  const { id, title, added } = outline;
  const { phases, common, settings } = input;
  const { policy, briefing } = common;
  const label = id.replace(added.kind, KINDS[added.kind].label).replace(/-(?=\d)/, ' ');
  const needed = new Set(phases.flatMap(({ dependsOn }) => dependsOn));
  const isFeedback = added.kind === 'feedback';
  return {
    ...outline,
    key: id,
    label,
    digest: '',
    dependsOn: previous ? [previous.id] : phases.flatMap((it) => (needed.has(it.id) ? [] : it.id)),
    status: 'pending',
    checks: checksOfAll(input),
    task: KINDS[added.kind].task,
    policy: {
      ...policy,
      verify: policy.verify || (isFeedback && settings.reviewsFeedback),
      // To resolve a conflict in code that has no tests needs no new test.
      evidence: !isFeedback && policy.evidence === 'require' ? 'review' : policy.evidence,
      hasUntrustedTitle: true,
      skipsIfPassing: false,
      words: { attempt: 'attempt', task: 'your note' },
    },
    briefing: {
      template: 'follow-up',
      view: { ...briefing.view, subject: 'task', ends: 'task', plan: 'plan' },
    },
    heading: `${label}: ${title}`,
    ...filesOfStep({ key: id, label }, input),
  };
}

function checksOfAll({ phases, sharedChecks, settings }: FollowUpInput): string[] {
  const hidden = new Map(Object.entries(settings.hiddenChecks));
  const isPerStep = (command: string): boolean =>
    namesStep({ command, hiddenCommand: hidden.get(command) });
  const forPhase = ({ id }: Step, command: string): string | never[] => {
    if (!isPerStep(command)) return command;
    return hidden.has(command) ? [] : `CLAUDE_ITERATE_STEP=${shellJoin([id])}; ${command}`;
  };
  const shared = sharedChecks.filter((command) => !isPerStep(command));
  const own = phases
    .filter(({ status }) => status !== 'skipped')
    .flatMap((it) => it.checks.flatMap((command) => forPhase(it, command)));
  const all = [...new Set([...shared, ...own])];
  return all.length > MAX_CHECKS ? shared : all;
}
