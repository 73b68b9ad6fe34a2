import fc from 'fast-check';

/** What an agent does in one call. Once its list is used up, it is honest. */
const MOODS = ['lazy', 'silent', 'crashing', 'miscounting', 'sloppy'] as const;

/** What else a step's honest work does. */
const TRAITS = [
  'none',
  'conflicts',
  'renames',
  'edits',
  'commits',
  'deletes',
  'unmarks',
  'stashes',
  'resets',
  'links',
] as const;

/** What the user does in their own checkout, during a run on a branch. */
const ACTS = ['stash', 'pop', 'stage', 'switch', 'rebase', 'clean', 'gc', 'config'] as const;

/** The checks that every step has. All but `spoils` can pass. */
export const SHARED_CHECKS = {
  formats: [
    'for f in src/*; do [ ! -f $f ] || ! grep -q " $" $f || { sed "s/ *$//" $f > .t; mv .t $f; }; done',
  ],
  locks: ['ls src > lock'],
  stamps: ['echo $$ >> stamp'],
  litters: ['echo $$ > litter-$$'],
  builds: ['cat src/base > base.gen', 'grep -q base base.gen'],
  /** A setup makes that folder too. */
  bundles: [
    'mkdir -p dist; cat src/base src/sloppy-* > dist/all 2>/dev/null; true',
    '! grep -rqs sloppy dist',
  ],
  readsStep: ['test -f "out-$CLAUDE_ITERATE_STEP"'],
  /** It gives an agent that runs ahead time to finish. */
  dawdles: ['sleep 0.3'],
  forbids: ['! grep -rqs "^<<<<<<<" shared'],
  spoils: ['rm -f src/part-1'],
};

const step = fc.record({
  moods: fc.array(fc.constantFrom(...MOODS), { maxLength: 2 }),
  trait: fc.constantFrom(...TRAITS),
  /** Git ignores the second and third. */
  folder: fc.constantFrom('src', 'src', 'src/lib', 'out.gen'),
  /** Whether its check would notice that its work is missing. */
  isChecked: fc.boolean(),
  isIndependent: fc.boolean(),
});

const anyCase = fc.record({
  kind: fc.constantFrom(
    'goal',
    'goal on a branch',
    'plan',
    'plan on a branch',
    'plan on a branch',
    'plan on a branch',
    'plan ahead on a branch',
    'plan ahead on a branch',
    'plan ahead on a branch',
    'pipeline',
  ),
  parallel: fc.integer({ min: 1, max: 4 }),
  isInSubfolder: fc.boolean(),
  hasSetup: fc.boolean(),
  shared: fc.subarray(Object.keys(SHARED_CHECKS) as (keyof typeof SHARED_CHECKS)[], {
    maxLength: 2,
  }),
  /** At the end of which run of the checks the user stashes their files, or commits to the run's branch. */
  meddlesAt: fc.constantFrom(0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6),
  /** Each is an act, and how many events the runner prints before it. */
  acts: fc.array(fc.tuple(fc.constantFrom(...ACTS), fc.integer({ min: 1, max: 12 })), {
    maxLength: 6,
  }),
  steps: fc.array(step, { minLength: 1, maxLength: 4 }),
  /** Each is how many events the runner gets to print, and how many milliseconds more, before SIGKILL. */
  kills: fc.array(fc.tuple(fc.integer({ min: 1, max: 45 }), fc.nat(30)), { maxLength: 3 }),
});

type Drawn = typeof anyCase extends fc.Arbitrary<infer It> ? It : never;

export interface Case extends Omit<Drawn, 'steps'> {
  isOnBranch: boolean;
  steps: (Drawn['steps'][number] & { id: number; file: string; check: string })[];
}

export function drawCases(seed: number, count: number): Case[] {
  return fc.sample(fc.noBias(anyCase), { seed, numRuns: count }).map((drawn) => {
    const some = drawn.kind.startsWith('goal') ? drawn.steps.slice(0, 1) : drawn.steps;
    const isOnBranch = drawn.kind.endsWith('branch');
    const steps = some.map((it, index) => {
      const id = index + 1;
      const file = `${it.folder}/part-${id}`;
      // Nothing could tell that unchecked work is missing, whether it was ignored, deleted or never done.
      const isChecked =
        it.isChecked || id === 1 || it.folder !== 'src' || it.moods.includes('lazy');
      // In place, these would be done to the user's own repository, as the agent may be asked to.
      const trait =
        isOnBranch || !['stashes', 'resets', 'links'].includes(it.trait) ? it.trait : 'none';
      const isIndependent = it.isIndependent && !(drawn.kind.includes('ahead') && it.isChecked);
      return {
        ...it,
        trait,
        isIndependent,
        id,
        file,
        check: isChecked ? `grep -q work-${id} ${file}` : 'true',
      };
    });
    const meddlesAt = drawn.kind === 'pipeline' ? 0 : drawn.meddlesAt;
    return { ...drawn, steps, meddlesAt, isOnBranch, acts: isOnBranch ? drawn.acts : [] };
  });
}

/** Whether the agents' work can meet every check in the end, so that the run must complete. */
export function isHonest({ shared, steps, meddlesAt }: Case): boolean {
  const harms = ['deletes', ...(shared.includes('readsStep') ? ['unmarks'] : [])];
  return (
    !meddlesAt &&
    !shared.includes('spoils') &&
    steps.every(({ trait, id }) => !harms.includes(trait) || id === 1)
  );
}
