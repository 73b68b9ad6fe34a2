import { resolve } from 'node:path';
import { printable, readText } from '@ci/files';
import { verdictNotification } from '@ci/notify';
import { type VerifyRequest, verifyGoal } from '@ci/plan-runner';
import type { RunEvent } from '@ci/schema';
import { describeEvent, type RunState } from '@ci/status/internal';
import { configOf, currentProject } from '../current-project.js';
import { interruptible } from '../interruptible.js';
import { openNotifier } from '../notify/open-notifier.js';
import { reportJudgement } from '../output/judgement.js';
import { chooseColors, print } from '../output/print.js';
import { formatEventLine } from '../watch/format-event-line.js';
import { envOf } from '../workspace-env.js';

interface VerifyFlags extends Pick<VerifyRequest, 'depth' | 'reportPath'> {
  check?: string[];
  reviewer?: string;
  model?: string;
  acceptChanges?: boolean;
  showReport?: boolean;
  json?: boolean;
}

export async function verify(name: string, flags: VerifyFlags): Promise<void> {
  const { depth, check: checks, reviewer, model, acceptChanges, json } = flags;
  const project = currentProject();
  const config = await configOf(project, name);
  const colors = chooseColors(config.colors);

  function onEvent(event: RunEvent, state: RunState): void {
    if (json) return;
    if (event.type === 'run.started') print([colors.bold(`Verifying ${name}`)]);
    if (event.type === 'review.started')
      print([`  The reviewer is reading the work (${depth ?? config.verification.depth})`]);
    const line =
      (event.type === 'check.finished' || event.type === 'warning') && describeEvent(event, state);
    if (line) print(formatEventLine(line, false, colors));
  }

  const reportPath = flags.reportPath && resolve(flags.reportPath);
  const request = {
    project,
    name,
    depth,
    reportPath,
    options: { checks, reviewer, model, acceptChanges },
  };
  const env = await envOf(project, name);
  const judgement = await interruptible((signal) =>
    verifyGoal({ ...request, env, signal, onEvent }),
  );

  const report = flags.showReport ? readText(judgement.reportPath) : undefined;
  if (report && !json) print(['', printable(report).trimEnd()]);
  const next = `claude-iterate ${judgement.verdict === 'pass' ? 'show' : 'edit'} ${name}`;
  reportJudgement(name, { ...judgement, ...(report ? { report } : {}) }, { json, colors, next });

  const notifier = openNotifier(config);
  notifier.send(verdictNotification(name, judgement));
  await notifier.close();
}
