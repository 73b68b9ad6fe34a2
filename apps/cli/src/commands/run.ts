import { digestText } from '@ci/files';
import { previewGoal } from '@ci/plan-runner';
import { IterateError, mergeConfig, type RunOptions } from '@ci/schema';
import { openProject } from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { printGoalPreview } from '../output/previews.js';
import { printJson, redact } from '../output/print.js';
import { startRun } from '../watch/start-run.js';

const MAX_NAME_LENGTH = 32;

/** `earlier` holds the options of an earlier start. The flags override them. */
export async function run(
  given: string | undefined,
  flags: RunFlags,
  earlier: RunOptions = {},
): Promise<void> {
  const name = given ?? nameFromPrompt(flags.prompt);
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const options = mergeConfig(earlier, toRunOptions(flags));
  const order = { kind: 'goal', name, prompt: flags.prompt, options } as const;
  if (!flags.dryRun) return startRun(project, order, flags);
  const preview = await previewGoal({ ...order, project, env: process.env });
  return flags.json ? printJson(preview) : printGoalPreview(name, preview);
}

/**
 * Makes a workspace name from a prompt. The same prompt gives the same name, so repeating a command
 * resumes its run. A digest keeps long or similar prompts apart.
 */
function nameFromPrompt(prompt = ''): string {
  const text = redact(prompt).trim().toLowerCase().replace(/\s+/g, ' ');
  if (text === '')
    throw new IterateError('USAGE', 'Give a workspace to run, or a goal with --prompt', {
      hint: 'For example: claude-iterate run --auto --prompt "Make the tests pass"',
    });
  const slug = text.replace(/[^a-z\d]+/g, '-').replace(/^-|-$/g, '');
  if (slug.length <= MAX_NAME_LENGTH && /^[a-z\d ]+\.?$/.test(text)) return slug;
  const stem =
    slug.length <= MAX_NAME_LENGTH ? slug : slug.slice(0, MAX_NAME_LENGTH).replace(/-[^-]*$/, '');
  return `${stem || 'goal'}-${digestText(text).slice(0, 6)}`;
}
