import { oneLine } from '@ci/files';
import { validateGoal } from '@ci/plan-runner';
import { currentProject } from '../current-project.js';
import { interruptible } from '../interruptible.js';
import { reportJudgement } from '../output/judgement.js';
import { chooseColors, print } from '../output/print.js';
import { envOf } from '../workspace-env.js';

export async function validate(
  name: string,
  { json, reviewer, model }: { json?: boolean; reviewer?: string; model?: string },
): Promise<void> {
  const project = currentProject();
  if (!json) print([`Having a read-only agent judge the instructions of ${oneLine(name)}`]);
  const env = await envOf(project, name);
  const judgement = await interruptible((signal) =>
    validateGoal({ project, name, options: { reviewer, model }, env, signal }),
  );
  const next = `claude-iterate ${judgement.verdict === 'pass' ? 'run' : 'edit'} ${name}`;
  reportJudgement(name, judgement, { json, colors: chooseColors(project.config.colors), next });
}
