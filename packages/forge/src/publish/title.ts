import { oneLine } from '@ci/files';
import { withoutClosingWords } from '@ci/plan-runner/internal';
import { clip, listSome, plural } from '@ci/schema';
import { sourceOfRun } from '@ci/status/internal';
import type { WorkspaceSnapshot } from '@ci/workspace/internal';

const MAX_TITLE_LENGTH = 200;
const MAX_PHASE_TITLE_LENGTH = 60;

/** The title of a new pull request: the one that is given, or else one that names the goal or the first phases. */
export function titleOf({ name, run }: WorkspaceSnapshot, given?: string): string {
  const steps = run?.steps.filter(({ status }) => status !== 'skipped') ?? [];
  const [only] = steps.length === 1 ? steps : [];
  const source = sourceOfRun(run);
  const titles = steps.map(({ title }) => clip(title, MAX_PHASE_TITLE_LENGTH));
  const ofPlan = source.isEach
    ? `Update ${plural(steps.length, 'file')} in ${source.file}`
    : listSome(titles, 2) || name;
  return clip(
    withoutClosingWords(oneLine(given || only?.work?.claim?.subject || only?.title || ofPlan)),
    MAX_TITLE_LENGTH,
  );
}
