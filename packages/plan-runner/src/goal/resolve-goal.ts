import { existsSync } from 'node:fs';
import { type Agent, claudeCode } from '@ci/agent';
import { readText, refuseIfTooLong } from '@ci/files';
import {
  bypassesPermissions,
  type Config,
  findProblems,
  IterateError,
  type Metadata,
  mergeConfig,
  type RunOptions,
  runOptionsSchema,
  toMs,
} from '@ci/schema';
import { isDone, type RunState, readRunState } from '@ci/status';
import {
  draftMetadata,
  openWorkspace,
  type Project,
  workspaceConfig,
  workspaceFile,
  workspacePath,
} from '@ci/workspace';
import { digestText } from '../engine/digest.js';
import { type Host, type Settings } from '../engine/job.js';
import { normalizePattern } from '../terms/protected-files.js';

export interface GoalRequest {
  project: Project;
  /** The workspace. */
  name: string;
  /** The goal. It creates the workspace if that is missing, and becomes its INSTRUCTIONS.md. */
  prompt?: string;
  options?: RunOptions;
  /** Claude Code, as the config names it, unless another is given. */
  agent?: Agent;
}

/** A goal with its workspace, config and options merged. */
export interface Goal {
  path: string;
  exists: boolean;
  metadata: Metadata;
  config: Config;
  settings: Settings;
  run?: RunState;
  task: string;
  /** Whether `task` is a prompt that INSTRUCTIONS.md does not hold yet. */
  isNewTask: boolean;
  /** Of the prompt that began the run, which stays good for resuming it after an edit. */
  promptDigest?: string;
  warnings: string[];
}

/** Works out what would run, and refuses what cannot. It writes nothing. */
export async function resolveGoal({
  project,
  name,
  prompt,
  options = {},
}: GoalRequest): Promise<Goal> {
  const problems = findProblems(runOptionsSchema, options);
  if (problems.length > 0) {
    throw new IterateError('INVALID_OPTION', `Invalid option ${problems.join('; ')}`, {
      hint: 'Correct it, or leave it out.',
    });
  }
  const path = workspacePath(project, name);
  const exists = prompt === undefined || existsSync(path);
  const metadata = exists
    ? await (await openWorkspace(project, name)).getMetadata()
    : draftMetadata(project, name, options);
  const config = mergeConfig(workspaceConfig(project, metadata), options);
  const settings = toSettings(config, metadata, options, project.root);

  const run = readRunState(workspaceFile(path, 'journal'));
  const warnings = [...project.warnings, ...findWarnings(config, settings, options, run)];
  return {
    path,
    exists,
    metadata,
    config,
    settings,
    run,
    warnings,
    ...chooseTask(name, path, prompt, run),
  };
}

export function agentFor(
  { agent, project, env }: GoalRequest & Pick<Host, 'env'>,
  { config }: Goal,
): Agent {
  return agent ?? claudeCode({ ...config.claude, cwd: project.root, env });
}

function findWarnings(
  config: Config,
  settings: Settings,
  options: RunOptions,
  run?: RunState,
): string[] {
  const warnings: string[] = [];
  if (config.checks.length === 0 && !settings.verify) {
    warnings.push(
      "There is no check and no review, so the result will rest on the agent's word. Add --check.",
    );
  }
  if (settings.skipPermissions || bypassesPermissions(config.claude.args)) {
    warnings.push('Permission prompts disabled: the agent can run any command as you.');
  }
  if (options.verify && run && isDone(run) && !run.steps.every((step) => step.verdict)) {
    warnings.push(
      '--verify does not reopen a run that is done. Reset it to have its work reviewed.',
    );
  }
  return warnings;
}

/** The text of a task, less what does not alter it: line ends, outer space and ticked boxes. */
export function essenceOf(task: string): string {
  return task
    .replace(/\r\n?/g, '\n')
    .replace(/^([ \t]*(?:[-*+]|\d+[.)]) +)\[[xX]\]/gm, '$1[ ]')
    .trim();
}

function chooseTask(
  name: string,
  path: string,
  prompt: string | undefined,
  run: RunState | undefined,
): Pick<Goal, 'task' | 'isNewTask' | 'promptDigest'> {
  const file = workspaceFile(path, 'instructions');
  const written = readText(file) ?? '';
  const asWritten = { task: written, isNewTask: false, promptDigest: run?.start?.promptDigest };
  if (prompt === undefined) {
    if (written.trim() !== '') return asWritten;
    throw new IterateError('NO_INSTRUCTIONS', `Workspace '${name}' has no instructions`, {
      hint: `Write them with "claude-iterate setup ${name}", or give them with: claude-iterate run ${name} --prompt "…"`,
    });
  }

  refuseIfTooLong(Buffer.byteLength(prompt), 'The prompt');
  if (prompt.trim() === '') {
    throw new IterateError('NO_INSTRUCTIONS', 'The prompt is empty', {
      hint: 'Say what is to be done, as in --prompt "Make the tests pass".',
    });
  }
  const promptDigest = digestText(essenceOf(prompt));
  const isSame =
    essenceOf(prompt) === essenceOf(written) || promptDigest === asWritten.promptDigest;
  if (written.trim() !== '' && isSame) return { ...asWritten, promptDigest };
  const wasReset = run?.start !== undefined && !run.begun;
  if (written.trim() === '' || wasReset) return { task: prompt, isNewTask: true, promptDigest };

  const startOver = run ? `, or start over with: claude-iterate reset ${name}` : '';
  throw new IterateError('DIFFERENT_PROMPT', `Workspace '${name}' already has a different prompt`, {
    hint: `Leave out --prompt to carry on. For a new goal, use another name, edit ${file}${startOver}`,
  });
}

function toSettings(
  config: Config,
  metadata: Metadata,
  options: RunOptions,
  root: string,
): Settings {
  return {
    mode: options.mode ?? metadata.mode,
    protect: config.protect.map((pattern) => normalizePattern(pattern, root)),
    allow: config.allow,
    skipPermissions: options.skipPermissions ?? false,
    model: config.model,
    verify: options.verify ?? config.verification.autoVerify,
    verification: config.verification,
    maxIterations: options.maxIterations ?? metadata.maxIterations,
    maxAttempts: config.maxAttempts,
    stagnationThreshold: options.stagnationThreshold ?? metadata.stagnationThreshold,
    maxCostUsd: config.maxCost,
    delayMs: (options.delay ?? metadata.delay) * 1000,
    retryDelayMs: toMs(config.retryDelay),
    timeoutMs: toMs(config.timeout),
    idleTimeoutMs: toMs(config.idleTimeout),
    maxTimeMs: config.maxTime === undefined ? undefined : toMs(config.maxTime),
    maxWaitMs: toMs(config.maxWait),
  };
}
