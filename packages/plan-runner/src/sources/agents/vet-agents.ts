import { ABILITIES, type Persona, subjectOf } from '@ci/agent/internal';
import { type Config, IterateError, type RunOptions } from '@ci/schema';
import {
  type AgentRef,
  bypassesPermissions,
  defineAgents,
  type StepPolicy,
} from '@ci/schema/internal';
import type { Settings } from '../../model/settings.js';

export const PROMPTS_DISABLED =
  'Permission prompts disabled: the agent can run any command as you.';

/** A step that an agent is to work on. */
export interface AgentStep {
  policy: Pick<StepPolicy, 'agents' | 'maxAttempts' | 'verify'>;
  persona?: Persona & { name: string };
}

interface Run {
  settings: Settings;
  config: Config;
  options: RunOptions;
}

/**
 * Warns of any of the run's rules that the steps' agents do not fully enforce. Pure.
 * @throws IterateError if one of the agents would have wider rights than the user gave.
 */
export function vetAgents(steps: AgentStep[], run: Run): string[] {
  const warnings = steps.flatMap((step) => [
    ...workersOf(step).flatMap((agent) => vetWorker(agent, step, run)),
    ...describeReviewers(step),
    ...describeEscalation(step),
  ]);
  const { agent } = run.options;
  const isUsed = (it: AgentRef): boolean =>
    steps.some(({ policy }) => policy.agents.work[0]?.name === it.name);
  const isAgentFlagUnused =
    agent && steps.length > 0 && !run.settings.agents.work.some((it) => it.type && isUsed(it));
  return [
    ...new Set(warnings),
    ...(isAgentFlagUnused
      ? ['--agent chooses no worker: every step has an agent of its own.']
      : []),
  ];
}

export function workersOf({
  policy: { agents },
}: {
  policy: Pick<StepPolicy, 'agents'>;
}): AgentRef[] {
  return [...agents.work, ...agents.escalate];
}

export function refuseIfNoSandbox({ name, type }: AgentRef): void {
  if (type && !ABILITIES[type].canSandbox)
    throw cannotEnforce(
      `${name} has no sandbox, so --sandbox cannot confine it`,
      'Give --no-sandbox, and allow commands with --allow.',
    );
}

function vetWorker(
  { name, type }: AgentRef,
  { persona }: AgentStep,
  { settings, config }: Run,
): string[] {
  if (!type) return [];
  const { denies, hasHooks, caveat } = ABILITIES[type];
  if (settings.sandbox) refuseIfNoSandbox({ name, type });
  const { deny = [], hooks = {} } = persona ?? {};
  // A rule about web tools needs no enforcing: they are off unless allowed, and a deny rule removes
  // that permission.
  const rule = deny.find((it) => {
    const subject = subjectOf(it);
    return subject && !denies.includes(subject);
  });
  if (rule)
    throw cannotEnforce(
      `${name} cannot be held to the rule that denies ${rule}, of the persona ${persona?.name}`,
      'Remove that rule.',
    );
  if (!hasHooks && Object.keys(hooks).length > 0)
    throw cannotEnforce(
      `${name} cannot run the hooks of the persona ${persona?.name}`,
      'Remove them.',
    );

  if (settings.skipPermissions) return [];
  if (bypassesPermissions(defineAgents(config).get(name)?.args ?? [])) return [PROMPTS_DISABLED];
  return caveat && !settings.sandbox ? [`${name} ${caveat}`] : [];
}

function describeReviewers({ policy: { agents, verify } }: AgentStep): string[] {
  return agents.review.flatMap(({ name, type }) =>
    verify && type && !ABILITIES[type].isReviewReadOnly ? `${name} ${ABILITIES[type].caveat}` : [],
  );
}

function describeEscalation({ policy: { agents, maxAttempts = 3 } }: AgentStep): string[] {
  if (agents.escalate.length === 0 || maxAttempts > 2) return [];
  return [
    '--escalate begins with a third attempt, which a step does not get. Raise --max-attempts.',
  ];
}

function cannotEnforce(problem: string, remedy: string): IterateError {
  return new IterateError('CANNOT_ENFORCE', problem, {
    hint: `${remedy} Or use an agent that can, such as claude.`,
  });
}
