import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inRunOrder } from '@ci/backlog';
import { digestText } from '@ci/files';
import { clip, DEFAULT_CONFIG, listSome } from '@ci/schema';
import { type Agents, defineAgents, type Step, type StepPolicy } from '@ci/schema/internal';
import { invalidOption } from '../model/invalid-option.js';
import type { SettingSource } from '../model/settings.js';
import { fenced } from '../prompts/render.js';
import { resolveAgents } from '../sources/agents/resolve-agents.js';
import { basePolicy, type Start } from '../sources/resolve-start.js';
import type { ChosenRun } from './choose-run.js';
import { fillPrompt } from './fill-input.js';
import type { Contract, Pipeline, StepDefinition } from './read/pipeline.js';

export interface PipelineStep extends Step {
  label: string;
  definition: StepDefinition;
  /** The step's status as this start begins. */
  status: 'pending' | 'completed';
  /** The step's own folder. */
  root: string;
  /** Where the step's artifacts are kept once it is done. */
  store: string;
}

interface CompileInput {
  pipeline: Pipeline;
  start: Start;
  run: ChosenRun;
  /** The parent folder of the step folders. */
  folder: string;

  fromStep?: string;
}

const DEFAULT_TIMEOUT_MS = 30 * 60_000;
const MAX_SCHEMA_LENGTH = 50_000;

/** Turns a pipeline's steps into the engine's steps, with warnings about those that have changed. */
export function compileSteps(compileInput: CompileInput): {
  steps: PipelineStep[];
  warnings: string[];
} {
  const { pipeline, start, run, folder, fromStep } = compileInput;
  const askedFor = fromStep === undefined ? new Set() : withDependents(pipeline.steps, fromStep);
  const userChecks = start.settings.checks;
  const known = new Map(run.known.map((step) => [step.key, step]));
  const warnings: string[] = [];

  const steps = pipeline.steps.map((definition): PipelineStep => {
    const { id, dependsOn, exec, artifacts, contract } = definition;
    const [root, store] = [join(folder, id), join(run.store, 'artifacts', id)];
    const digest = digestText(
      JSON.stringify([exec, definition.injections, artifacts, definition.mounts]),
    );
    const wasDone = known.get(id)?.status === 'completed';
    const lost = artifacts.find(({ file }) => wasDone && !existsSync(join(store, file)));
    const redo = askedFor.has(id)
      ? `--from-step ${fromStep} asks for it again`
      : lost && `its artifact ${lost.name} is not stored`;
    if (wasDone && !redo && known.get(id)?.digest !== digest)
      warnings.push(
        `The step ${id} has changed since it was done. It is not redone unless you give --from-step ${id}`,
      );
    const checks = [...new Set([...(contract ? [describeContract(contract)] : []), ...userChecks])];
    // A contract that is also given as a check runs once, and must pass.
    const isRequired = contract && userChecks.includes(describeContract(contract));
    const own = join(run.store, 'steps', id);
    return {
      id,
      key: id,
      label: id,
      title: id,
      dependsOn,
      digest,
      checks,
      isCommand: exec.type === 'command',
      task: fillPrompt(exec.source, run.input).trim(),
      redo,
      command: exec.type === 'command' ? exec.source : undefined,
      policy: policyOf(definition, compileInput),
      briefing: { template: 'step', view: viewOf(definition, checks) },
      heading: `Step ${id}`,
      definition: isRequired
        ? { ...definition, contract: { ...contract, mustPass: true } }
        : definition,
      status: wasDone && !redo ? 'completed' : 'pending',
      root,
      store,
      folder: own,
      statusFile: join(root, '.status.json'),
      todoFile: join(root, 'TODO.md'),
      workingDir: root,
      verdictFile: {
        path: join(own, start.settings.verification.reportFilename),
        title: `Verification of ${id}`,
      },
    };
  });
  return { steps, warnings };
}

/** A setting's value in a pipeline: a flag's, or else the pipeline's own, or else the config's. Undefined if none gives one. */
export function chooseValue<Value>(
  { value, source }: { value: Value; source: SettingSource },
  own: Value | undefined,
): Value | undefined {
  return source === 'option' ? value : (own ?? (source === 'default' ? undefined : value));
}

function policyOf(definition: StepDefinition, { pipeline, start }: CompileInput): StepPolicy {
  const { timeoutMs = pipeline.runtime.timeoutMs, contract, exec } = definition;
  const { settings, sourced } = start;
  const retries = contract?.maxRetries;
  const maxAttempts =
    chooseValue(sourced.maxAttempts, retries === undefined ? undefined : retries + 1) ??
    settings.maxAttempts;
  const timeout = { value: settings.timeoutMs, source: sourced.timeout.source };
  return {
    ...basePolicy(settings),
    doneWhen: 'artifacts',
    startsClean: true,
    words: { attempt: 'attempt', task: 'its prompt' },
    agents: agentsOf(definition, start),
    timeoutMs: chooseValue(timeout, timeoutMs) ?? DEFAULT_TIMEOUT_MS,
    maxAttempts,
    maxCrashes: maxAttempts,
    haltsOnFailure: contract?.halts,
    verify: settings.verify && exec.type === 'prompt',
  };
}

/** A step's agents. A program that the user's config names overrides the adapter's `binary`. */
function agentsOf({ id, model, persona }: StepDefinition, { agentSources, config }: Start): Agents {
  const { agent: name = '', binary } = persona ?? {};
  const isConfigured =
    defineAgents(config).get(name)?.command !== defineAgents(DEFAULT_CONFIG).get(name)?.command;
  return resolveAgents(agentSources, {
    agents: name ? [{ name, command: isConfigured ? undefined : binary }] : undefined,
    model: model ?? persona?.model,
    origin: `the step ${id}`,
  });
}

/** What `step.md` shows of a step's definition. */
function viewOf(
  { id, mounts, injections, artifacts, contract }: StepDefinition,
  checks: string[],
): Step['briefing']['view'] {
  const schema = contract?.type === 'json_schema' ? contract : undefined;
  return {
    id,
    mounts: mounts.map(({ target, mode }) => ({ target, isWritable: mode === 'readwrite' })),
    injections,
    artifacts,
    schema: schema && {
      source: schema.source,
      text: fenced(clip(JSON.stringify(schema.schema, null, 2), MAX_SCHEMA_LENGTH), 'json'),
    },
    commands: checks.slice(schema ? 1 : 0),
    mustHandOver: artifacts.length + checks.length > 0,
  };
}

function describeContract(contract: Contract): string {
  return contract.type === 'test_suite'
    ? contract.command
    : `${contract.source} matches its schema`;
}

function withDependents(steps: StepDefinition[], first: string): Set<string> {
  const ids = steps.map(({ id }) => id);
  if (!ids.includes(first))
    throw invalidOption(
      `The pipeline has no step '${first}'`,
      `Give --from-step one of: ${listSome(ids, 30)}`,
    );
  const found = new Set([first]);
  for (const { id, dependsOn } of inRunOrder(steps))
    if (dependsOn.some((it) => found.has(it))) found.add(id);
  return found;
}
