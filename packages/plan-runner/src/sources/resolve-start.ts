import { existsSync } from 'node:fs';
import type { Agent } from '@ci/agent';
import {
  type Config,
  findProblems,
  IterateError,
  type Metadata,
  mergeConfig,
  type RunOptions,
  type Source,
  toMs,
} from '@ci/schema';
import type { StepPolicy } from '@ci/schema/internal';
import { RUN_OPTIONS, runOptionsSchema } from '@ci/schema/internal';
import { type RunState, readRunState } from '@ci/status/internal';
import { openWorkspace, type Project } from '@ci/workspace';
import {
  draftMetadata,
  workspaceConfig,
  workspaceFile,
  workspacePath,
} from '@ci/workspace/internal';
import type { Settings } from '../model/job.js';
import { normalizePattern } from '../protection/protected-files.js';
import { type AgentSources, resolveAgents } from './agents/resolve-agents.js';
import { PROMPTS_DISABLED } from './agents/vet-agents.js';
import { choosePlace } from './choose-place.js';
import { resolveHiddenChecks } from './hidden-checks.js';

/** The fields that are common to the request for every kind of run. */
export interface StartRequest {
  project: Project;
  /** The workspace's name. */
  name: string;
  options?: RunOptions;
  /** An agent of the program's own. It works instead of those that the config, a plan or a pipeline names. */
  agent?: Agent;
}

/** A workspace's files, its config and the options, merged. */
export interface Start {
  path: string;
  exists: boolean;
  metadata: Metadata;
  config: Config;
  settings: Settings;
  agentSources: AgentSources;
  run?: RunState;
  warnings: string[];
}

/** Works out a run's settings, and throws if they are not valid. It writes nothing. */
export async function resolveStart(
  { project, name, options = {}, agent }: StartRequest,
  { kind, mayCreate }: { kind: Source['kind']; mayCreate: boolean },
): Promise<Start> {
  const { shape } = runOptionsSchema.def.getter();
  const problems = [
    ...findProblems(runOptionsSchema, options).map((it) => it.replace(/^(\w+)\.\d+/, '$1')),
    ...Object.keys(options).flatMap((key) =>
      Object.hasOwn(shape, key) ? [] : `${key}: there is no such option`,
    ),
  ];
  if (problems.length > 0) {
    throw new IterateError('INVALID_OPTION', `Invalid option ${problems.join('; ')}`, {
      hint: 'Correct it, or leave it out.',
    });
  }
  if (agent && options.queue)
    throw new IterateError('INVALID_OPTION', "A program's own agent cannot be sent to workers", {
      hint: 'Leave out agent or queue.',
    });
  const path = workspacePath(project, name);
  const exists = !mayCreate || existsSync(path);
  const metadata = exists
    ? await (await openWorkspace(project, name)).getMetadata()
    : draftMetadata(project, name, options);
  const agentSources = {
    config: workspaceConfig(project, metadata),
    options,
    hasCustom: agent !== undefined,
  };
  const config = mergeConfig(agentSources.config, options);
  const run = readRunState(workspaceFile(path, 'journal'));
  const { warnings, ...place } = choosePlace({ name, kind, config, options, run });

  const hidden = resolveHiddenChecks({ project, name, path, kind, exists, options, config, run });
  const hasFiles = kind !== 'pipeline';
  const patterns = (given: string[] = []): string[] =>
    hasFiles ? given.map((pattern) => normalizePattern(pattern, project.root)) : [];

  const settings: Settings = {
    ...place,
    commit: { ...config.commit, name },
    remote: config.forge?.remote ?? 'origin',
    checkJobs: config.checkJobs ?? place.parallel,
    isApart: kind === 'pipeline' || place.branch !== undefined,
    ...(kind === 'goal'
      ? goalLoopSettings(config, metadata, options)
      : planLoopSettings(metadata, options)),
    protect: patterns(config.protect),
    freeze: patterns(config.freeze),
    hiddenChecks: hidden.byLabel,
    checkRetries: config.checkRetries ?? 0,
    maxRepeats: config.maxRepeats ?? 0,
    baseline: config.baseline ?? true,
    sandbox: hasFiles && config.sandbox ? { hosts: config.allowHosts ?? [] } : undefined,
    reviewsConcerns: !agent && (options.verify ?? config.verification.autoVerify),
    allow: config.allow,
    skipPermissions: options.skipPermissions ?? false,
    agents: resolveAgents(agentSources),
    verification: config.verification,
    maxAttempts: config.maxAttempts,
    maxCostUsd: config.maxCost,
    retryDelayMs: toMs(config.retryDelay),
    timeoutMs: toMs(config.timeout),
    idleTimeoutMs: toMs(config.idleTimeout),
    maxTimeMs: config.maxTime === undefined ? undefined : toMs(config.maxTime),
    maxWaitMs: toMs(config.maxWait),
    keepAwake: config.keepAwake,
  };
  if (settings.skipPermissions) warnings.push(PROMPTS_DISABLED);
  if (settings.sandbox && agent && !agent.canSandbox)
    warnings.push(
      "The sandbox confines the checks and the setup, but not this program's own agent.",
    );
  if (run?.begun) warnings.push(...droppedOptionWarnings(run.start?.options ?? {}, options));
  if (!settings.sandbox && options.allowHosts?.length)
    warnings.push('--allow-host has no effect without --sandbox.');
  return {
    path,
    exists,
    metadata,
    config,
    settings,
    agentSources,
    run,
    warnings: [...project.warnings, ...warnings, ...hidden.warnings],
  };
}

/** These options last for one start. Going on without one is legal, but may spend money that the user meant to cap. */
function droppedOptionWarnings(last: RunOptions, given: RunOptions): string[] {
  return (['agent', 'reviewer', 'escalate', 'maxCost', 'maxTime'] as const)
    .filter((key) => last[key] && !given[key])
    .map((key) => {
      const [flag] = RUN_OPTIONS[key].flag?.usage.split(' ') ?? [];
      return `The last start had ${flag} ${String(last[key])}, and this one has not. "resume" keeps it.`;
    });
}

/** The part of a step's policy that the settings give. */
export function basePolicy({
  maxAttempts,
  verify,
  reviewsConcerns,
  agents,
  timeoutMs,
}: Settings): Omit<StepPolicy, 'doneWhen' | 'words'> {
  return {
    maxCrashes: maxAttempts,
    verify,
    reviewsConcerns,
    agents,
    timeoutMs,
    bookkeepingFiles: [],
  };
}

type LoopSettings = Pick<
  Settings,
  'mode' | 'verify' | 'maxIterations' | 'stagnationThreshold' | 'delayMs'
>;

function goalLoopSettings(config: Config, metadata: Metadata, options: RunOptions): LoopSettings {
  return {
    mode: options.mode ?? metadata.mode,
    verify: options.verify ?? config.verification.autoVerify,
    maxIterations: options.maxIterations ?? metadata.maxIterations,
    stagnationThreshold: options.stagnationThreshold ?? metadata.stagnationThreshold,
    delayMs: (options.delay ?? metadata.delay) * 1000,
  };
}

function planLoopSettings(metadata: Metadata, options: RunOptions): LoopSettings {
  return {
    mode: 'iterative',
    verify: options.verify ?? false,
    stagnationThreshold: options.stagnationThreshold ?? metadata.stagnationThreshold,
    delayMs: 0,
  };
}
