/** How the kinds of run differ to those who read about them. The table of settings says what each takes. */
export const RUN_KINDS = {
  goal: {
    step: 'step',
    steps: 'Steps',
    attempt: 'iteration',
    attempts: 'Iterations',
    hasManySteps: false,
  },
  plan: {
    step: 'phase',
    steps: 'Phases',
    attempt: 'attempt',
    attempts: 'Attempts',
    hasManySteps: true,
  },
  pipeline: {
    step: 'step',
    steps: 'Steps',
    attempt: 'attempt',
    attempts: 'Attempts',
    hasManySteps: true,
  },
} as const;

export type RunKind = keyof typeof RUN_KINDS;
