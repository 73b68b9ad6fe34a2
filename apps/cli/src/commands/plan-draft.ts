import { relative, resolve } from 'node:path';
import type { AgentActivity } from '@ci/agent';
import { oneLine } from '@ci/files';
import { draftPlan } from '@ci/plan-runner';
import { clip, formatUsd, IterateError, plural, shellJoin } from '@ci/schema';
import { currentProject } from '../current-project.js';
import { interruptible } from '../interruptible.js';
import { phaseGraph } from '../output/previews.js';
import { chooseColors, print, printDone, printJson, printWarnings } from '../output/print.js';

interface DraftFlags {
  from?: string;
  out?: string;
  force?: boolean;
  auto?: boolean;
  agent?: string;
  model?: string;
  json?: boolean;
}

export async function planDraft(
  goal: string | undefined,
  { from, out, force, auto, agent, model, json }: DraftFlags,
): Promise<void> {
  if (goal === undefined && from === undefined)
    throw new IterateError('USAGE', 'There is nothing to make a plan of', {
      hint: 'Give a goal in quotes, or a document with --from FILE.',
    });
  const project = currentProject();
  const colors = chooseColors(project.config.colors);
  function onActivity({ kind, text }: AgentActivity): void {
    if (kind === 'notice') printWarnings([text]);
    const call = clip(oneLine(text.replaceAll(`${project.root}/`, '')), 120);
    if (kind === 'tool' && !json) print([colors.dim(`  → ${call}`)]);
  }

  const request = {
    project,
    goal: goal ?? '',
    from: from && resolve(from),
    file: out && resolve(out),
    overwrite: force,
    auto,
    agents: agent?.split(','),
    model,
    onActivity,
  };
  const draft = await interruptible((signal) =>
    draftPlan({ ...request, env: process.env, signal }),
  );
  if (json) return printJson(draft);

  const file = oneLine(relative(process.cwd(), draft.path));
  const next = shellJoin([
    'claude-iterate',
    'plan',
    'run',
    ...(out ? [file] : []),
    ...(auto ? ['--auto'] : []),
    '--dry-run',
  ]);
  printWarnings(draft.warnings);
  printDone(
    project,
    `Wrote ${file}: ${plural(draft.steps.length, 'phase')}, for ${formatUsd(draft.costUsd)} (estimate)`,
    [
      '',
      ...phaseGraph(draft.steps, colors),
      '',
      '  Read it before you run it: its checks are commands that will run as you.',
      `  Next: ${colors.cyan(next)}`,
    ],
  );
}
