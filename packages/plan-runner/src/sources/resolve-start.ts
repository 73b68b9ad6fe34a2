import { existsSync } from 'node:fs';
import type { Agent } from '@ci/agent';
import { type Config, type Metadata, type RunOptions, toMs } from '@ci/schema';
import {
  parseAgentList,
  type RunKind,
  type RunValues,
  type StepPolicy,
  takes,
  valueAt,
} from '@ci/schema/internal';
import { fold, type RunState, readRunState } from '@ci/status/internal';
import { openWorkspace, type Project } from '@ci/workspace';
import {
  draftMetadata,
  readHiddenChecks,
  workspaceConfig,
  workspaceFile,
  workspacePath,
} from '@ci/workspace/internal';
import { invalidOption } from '../model/invalid-option.js';
import {
  MAX_DEPTH_AHEAD,
  type SettingSource,
  type Settings,
  type SourcedSettings,
  sandboxOf,
} from '../model/settings.js';
import { normalizeLandPattern, normalizePattern } from '../protection/protected-files.js';
import { type AgentSources, resolveAgents } from './agents/resolve-agents.js';
import { PROMPTS_DISABLED } from './agents/vet-agents.js';
import { choosePlace } from './choose-place.js';
import { chooseMeasure } from './goal/choose-measure.js';
import { labelHiddenChecks } from './hidden-checks.js';
import { mergeSettings, refuseInvalidOptions, toRemember } from './merge-settings.js';

/** The fields that are common to the request for every kind of run. */
export interface StartRequest {
  project: Project;
  /** The environment for the agent, the checks and git. */
  env?: NodeJS.ProcessEnv;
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
  /** The project's config with the workspace's, for the keys that are no options of a run. */
  config: Config;
  sourced: SourcedSettings;
  settings: Settings;
  /** The options as they were given or detected, and those of them that the workspace is to remember. */
  options: RunOptions;
  remembered: RunOptions;
  agentSources: AgentSources;
  run?: RunState;
  warnings: string[];
}

/** Works out a run's settings, and throws if they are not valid. It writes nothing. */
export async function resolveStart(
  { project, name, agent, options: given = {} }: StartRequest,
  { kind, mayCreate, detected = {} }: { kind: RunKind; mayCreate: boolean; detected?: RunOptions },
): Promise<Start> {
  refuseInvalidOptions(given);
  if (agent && given.queue)
    throw invalidOption(
      "A program's own agent cannot be sent to workers",
      'Leave out agent or queue.',
    );
  const path = workspacePath(project, name);
  const exists = !mayCreate || existsSync(path);
  const stored = exists
    ? await (await openWorkspace(project, name)).getMetadata()
    : draftMetadata(project, name, given);
  const last = readRunState(workspaceFile(path, 'journal'));
  const run =
    last && given.fresh ? fold(last, { type: 'run.reset', time: new Date().toISOString() }) : last;
  const anew = given.fresh && ({ status: 'in_progress', executionIterations: 0 } as const);
  const { metadata, changes } = recall(project, { ...stored, ...anew }, run, given);
  const hidden = exists ? readHiddenChecks(project, path) : undefined;
  const hiddenChecks = hidden?.wereGiven ? hidden.commands : undefined;
  const ofWorkspace = { ...metadata, ...metadata.config, ...(hiddenChecks && { hiddenChecks }) };
  const sourced = mergeSettings(kind, { project, ofWorkspace, options: given, detected });
  const values = valuesOf(sourced) as RunValues;
  const config = workspaceConfig(project, metadata);
  const measure = chooseMeasure(sourced);
  const place = choosePlace({ name, kind, values, sourced, config, run });
  // What the workspace remembers was given as an option once, and ranks as one.
  const agentSources = {
    config: { ...project.config, agents: config.agents, claude: config.claude },
    options: valuesOf(sourced, ['option', 'workspace']),
    hasCustom: agent !== undefined,
  };
  const patterns = (list: string[]): string[] =>
    list.map((it) => normalizePattern(it, project.root));

  const settings: Settings = {
    ...values,
    ...place,
    branch: place.branch,
    // At night the user may have another branch checked out.
    base: values.base ?? (given.fresh ? last?.branch?.baseBranch : undefined),
    commit: { ...config.commit, name },
    forgeRemote: config.forge?.remote ?? 'origin',
    // Each further checkout would have to run the setup, which costs more than it gains.
    checkJobs:
      values.checkJobs ?? place.parallel + (place.ahead && !place.setup ? MAX_DEPTH_AHEAD : 0),
    protect: patterns(values.protect),
    freeze: patterns(values.freeze),
    tests: patterns(values.tests),
    freezesFailingTests:
      sourced.freeze.source === 'default' &&
      takes(kind, 'freeze') &&
      (sourced.auto.source === 'default' ? run?.isAuto === true : values.auto),
    hasDetectedChecks: sourced.checks.source === 'detected',
    hiddenChecks: labelHiddenChecks(name, sourced.hiddenChecks, hidden ? undefined : run),
    allowLand: values.allowLand.map((it) => normalizeLandPattern(it, project.root)),
    sandbox: sandboxOf(values),
    measure,
    verify: values.verify ?? false,
    reviewsDoubts: !agent && (values.verify ?? config.verification.autoVerify),
    reviewsFeedback: !agent,
    skipPermissions: values.skipPermissions ?? false,
    agents: resolveAgents(agentSources),
    verification: config.verification,
    maxCostUsd: values.maxCost || undefined,
    delayMs: values.delay * 1000,
    retryDelayMs: toMs(values.retryDelay),
    timeoutMs: toMs(values.timeout),
    idleTimeoutMs: toMs(values.idleTimeout),
    maxTimeMs: values.maxTime === undefined ? undefined : toMs(values.maxTime),
    maxWaitMs: toMs(values.maxWait),
  };
  const { source } = sourced.hiddenChecks;
  const isReadable = source === 'project' || (source === 'workspace' && !hiddenChecks);
  const warnings = [
    ...project.warnings,
    settings.skipPermissions && PROMPTS_DISABLED,
    settings.sandbox &&
      agent &&
      !agent.canSandbox &&
      "The sandbox confines the checks and the setup, but not this program's own agent.",
    run?.begun &&
      run.start?.options?.maxTime &&
      !values.maxTime &&
      `The last start had --max-time ${run.start.options.maxTime}, and this one has not. "resume" keeps it.`,
    place.parallel < values.parallel && 'This run works in place, so its phases take turns.',

    isReadable &&
      values.hiddenChecks.length > 0 &&
      `The agent can read the hiddenChecks in ${source === 'project' ? project.configFiles[1] : workspaceFile(path, 'metadata')}. Give them with --hidden-check instead.`,
  ].filter((it) => typeof it === 'string');
  const options = { ...given, ...valuesOf(sourced, ['option', 'detected']) };
  const remembered = { ...changes, ...toRemember(options) };
  return {
    path,
    exists,
    metadata,
    config,
    sourced,
    settings,
    options,
    remembered,
    agentSources,
    run,
    warnings,
  };
}

/** The values of the settings, or of only those that come from these sources. */
export function valuesOf(sourced: SourcedSettings, sources?: SettingSource[]): RunOptions {
  const entries = Object.entries(sourced).filter(([, it]) => sources?.includes(it.source) ?? true);
  return Object.fromEntries(entries.map(([key, { value }]) => [key, value]));
}

/** The metadata with what the workspace should remember by now, and the changes that make it so. */
function recall(
  project: Project,
  stored: Metadata,
  run: RunState | undefined,
  given: RunOptions,
): { metadata: Metadata; changes: RunOptions } {
  // A start of format 2 kept its cost cap and its agents only in the journal.
  const unsaved = Object.entries(
    run?.start?.remembered ? {} : toRemember(run?.start?.options ?? {}),
  );
  const changes: RunOptions = Object.fromEntries(
    unsaved.filter(([key]) => valueAt(stored.config, key) === undefined),
  );
  const { agent = project.config.agent, model } = { ...stored.config, ...changes };
  // A model was chosen for its agent, so it is forgotten once another agent comes first.
  const firstOf = (list: RunOptions['agent']): string => parseAgentList(list)[0]?.name ?? 'claude';
  const last = run?.start?.model ?? { name: model, agent: firstOf(agent) };
  if (model && model === last.name && firstOf(given.agent ?? agent) !== last.agent)
    changes.model = undefined;
  return { metadata: { ...stored, config: { ...stored.config, ...changes } }, changes };
}

/** The part of a step's policy that the settings give. */
export function basePolicy({
  maxAttempts,
  verify,
  reviewsDoubts,
  agents,
  timeoutMs,
}: Settings): Omit<StepPolicy, 'doneWhen' | 'words'> {
  return {
    maxCrashes: maxAttempts,
    verify,
    reviewsDoubts,
    agents,
    timeoutMs,
    bookkeepingFiles: [],
  };
}
