import { runGoal } from '@ci/plan-runner';
import type { RunEvent } from '@ci/schema';
import { openProject, workspacePath } from '@ci/workspace';
import { createDemoProject, demoEnv } from '../demo/project.js';
import { scriptedAgent } from '../demo/scripted-agent.js';
import type { OutputFlags } from '../flags/define.js';
import { chooseColors, print, printError } from '../output/print.js';
import { hostRun } from '../watch/host-run.js';
import { chooseView } from '../watch/views.js';

const name = 'fix-sum';
const prompt = 'Make the tests pass';

export async function demo(flags: OutputFlags): Promise<void> {
  const root = await createDemoProject();
  const env = demoEnv(root);
  const project = openProject({ cwd: root, env });
  const { cyan } = chooseColors();

  (flags.json ? printError : print)([
    'This demo runs the real engine, with real tests, in a temporary git project.',
    'The agent and the reviewer are scripted, so it needs no key, network or Claude Code.',
    '',
  ]);
  const closing = [
    '',
    `The demo's project is in ${root}. To do this for real, in a project of yours:`,
    '',
    `  ${cyan(`claude-iterate run ${name} --prompt "${prompt}" --check "npm test"`)}`,
  ];
  const path = workspacePath(project, name);
  const view = chooseView({ name, path, flags, config: project.config, closing, remark });
  const options = { checks: ['node --test'], protect: ['sum.test.js'], delay: 1 };
  await hostRun(view, (host) =>
    runGoal({ ...host, env, project, name, prompt, options, agent: scriptedAgent }),
  );
}

function remark(event: RunEvent): string | undefined {
  if (event.type !== 'check.finished' || event.passed) return undefined;
  return "That claim was false. The test's output goes into the next agent's prompt.";
}
