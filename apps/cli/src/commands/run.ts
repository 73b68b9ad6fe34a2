import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { digestText } from '@ci/files';
import type { PlanRequest } from '@ci/plan-runner';
import type { PipelineRequest } from '@ci/plan-runner/pipeline';
import { IterateError } from '@ci/schema';
import { openProject } from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { redact } from '../output/print.js';
import { startRun } from '../watch/start-run.js';

const MAX_NAME_LENGTH = 32;

interface NamedFlags extends RunFlags {
  name?: string;
  each?: string;
}

export function run(given: string | undefined, flags: RunFlags): Promise<void> {
  const { prompt } = flags;
  const { minimize, maximize } = toRunOptions(flags);
  const measure = (minimize && `minimize ${minimize}`) || (maximize && `maximize ${maximize}`);
  const name = given ?? nameFromPrompt(prompt ?? measure);
  return startRun({ kind: 'goal', name, prompt }, flags);
}

export function planRun(given: string | undefined, flags: NamedFlags): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const each = eachOf(flags, project.root);
  // If no file is named, a PLAN.md in the current folder is preferred to the project's.
  const nearby = resolve(given ?? 'PLAN.md');
  const file = given !== undefined || (!each && existsSync(nearby)) ? nearby : undefined;
  return startRun({ kind: 'plan', file, each, ...orderFieldsOf(flags) }, flags, project);
}

export function pipelineRun(given: string, flags: NamedFlags): Promise<void> {
  return startRun({ kind: 'pipeline', file: resolve(given), ...orderFieldsOf(flags) }, flags);
}

/** The flags that say what one start is to do, as an order has them. */
export function orderFieldsOf({
  name,
  from,
  redo,
  progress,
  input,
  pipelineId,
  fromStep,
  workspace,
}: NamedFlags): Partial<
  Omit<PlanRequest & PipelineRequest, 'project' | 'env' | 'agent' | 'file' | 'each'>
> {
  return {
    name,
    from,
    redo,
    progress: progress && resolve(progress),
    input,
    pipelineId,
    fromStep,
    root: workspace && resolve(workspace),
  };
}

function eachOf({ each, prompt }: NamedFlags, root: string): PlanRequest['each'] {
  if (each === undefined && prompt === undefined) return undefined;
  if (each === undefined || prompt === undefined)
    throw new IterateError('USAGE', '--each and --prompt go together', {
      hint: `For example: claude-iterate plan run --each 'src/**/*.js' --prompt 'Add types to {{file}}'`,
    });
  // The glob is relative to the current folder, whose name is escaped so that it is matched
  // literally.
  const folder = relative(root, process.cwd()).replace(/[()[\]{}*?!+@|\\]/g, '\\$&');
  return { glob: isAbsolute(each) ? relative(root, each) : join(folder, each), prompt };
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
