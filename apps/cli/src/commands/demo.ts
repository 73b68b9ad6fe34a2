import { runPlan } from '@ci/plan-runner';
import { writeReport } from '@ci/report';
import type { RunEvent } from '@ci/schema';
import { openProject } from '@ci/workspace';
import { workspacePath } from '@ci/workspace/internal';
import { createDemoProject, demoEnv } from '../demo/project.js';
import { scriptedAgent } from '../demo/scripted-agent.js';
import type { OutputFlags } from '../flags/define.js';
import { chooseColors, print, printError } from '../output/print.js';
import { hostRun } from '../watch/host-run.js';
import { chooseView } from '../watch/views.js';

const name = 'plan';

export async function demo(flags: OutputFlags): Promise<void> {
  const root = await createDemoProject();
  const env = demoEnv(root);
  const project = openProject({ cwd: root, env });
  const { cyan } = chooseColors();

  (flags.json ? printError : print)([
    'This runs a plan on the real engine, with real tests, in a temporary project.',
    'The agents are scripted, so it needs no key, network or Claude Code.',
    '',
  ]);
  const closing = [
    '',
    `The demo's project is in ${root}`,
    'To do this for real, in a project of yours:',
    '',
    `  ${cyan('claude-iterate run fix --prompt "Make the tests pass" --check "npm test"')}`,
    `  ${cyan('claude-iterate plan run PLAN.md --parallel 3 --verify')}`,
  ];
  const path = workspacePath(project, name);
  const view = await chooseView({ name, path, flags, config: project.config, closing, remark });
  const options = { parallel: 3, protect: ['test'], verify: true };
  await hostRun(view, (host) =>
    runPlan({ ...host, env, project, name, options, agent: scriptedAgent() }),
  );
  const report = await writeReport({ project, name, env });
  (flags.json ? printError : print)(['', `Open its report in a browser: ${report.path}`]);
}

function remark(event: RunEvent): string | undefined {
  if (event.type === 'check.finished' && !event.passed)
    return "That claim was false. The test's output goes into the next agent's prompt.";
  if (event.type === 'attempt.finished' && event.decision.kind === 'wait')
    return 'A limit costs no attempt. The run sleeps until it resets.';
  return undefined;
}
