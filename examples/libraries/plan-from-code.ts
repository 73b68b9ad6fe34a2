// Runs the project's PLAN.md with an agent of our own, and follows its events. It needs a git repository.
//   npx tsx plan-from-code.ts
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent } from '@ci/agent';
import { runPlan } from '@ci/plan-runner';
import { openProject } from '@ci/workspace';

/** Where a real one would hand `prompt` to a model, this writes a file that is named after the phase. */
const agent: Agent = {
  async run({ prompt, cwd, env }, { signal, onActivity }) {
    const { CLAUDE_ITERATE_STEP: step, CLAUDE_ITERATE_STATUS_FILE: statusFile = '' } = env;
    const file = `phase-${step}.md`;
    onActivity({ kind: 'tool', text: `Write ${file}` });
    await writeFile(join(cwd, file), prompt, { signal });
    // This is only a claim. The runner's checks decide.
    await writeFile(statusFile, JSON.stringify({ complete: true, summary: `Wrote ${file}` }));
    return { ending: { kind: 'finished' }, costUsd: 0, text: '', denials: [] };
  },
};

const { outcome, reason } = await runPlan({
  project: openProject({ cwd: process.cwd(), env: process.env }),
  env: process.env,
  agent,
  options: { parallel: 2 },
  onEvent(event, { steps }) {
    if (event.type !== 'step.finished') return;
    const done = steps.filter(({ status }) => status === 'completed').length;
    console.log(`${done}/${steps.length}  Phase ${event.step}: ${event.reason}`);
  },
});
console.log(`${outcome}: ${reason}`);
process.exitCode = outcome === 'completed' ? 0 : 1;
