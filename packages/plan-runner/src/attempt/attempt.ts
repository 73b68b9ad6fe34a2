import type { Agent, AgentRequest, AgentResult } from '@ci/agent';
import type { Abilities } from '@ci/agent/internal';
import type { CommandSandbox } from '@ci/sandbox/internal';
import type { Caller } from '@ci/schema';
import type { AgentRef } from '@ci/schema/internal';
import { effortsIn } from '@ci/schema/internal';
import type { AttemptIo, AttemptSpec } from '../model/attempt.js';
import type { Place } from '../model/place.js';
import type { Slots } from '../model/slots.js';

/** What an attempt needs from the machine that it runs on. */
export interface Tools {
  agentOf(this: void, agent: AgentRef): Agent & { abilities: Abilities };
  /** Marks every process that is started, so that the next start can end leftovers. */
  mark: string;
  slots: Slots;
  /** Absent when commands run unconfined. */
  sandbox?: Pick<
    CommandSandbox,
    'folders' | 'env' | 'outsideEnv' | 'hosts' | 'withheld' | 'findLacking'
  >;
  /** Returns the text without secrets or terminal escapes. */
  clean: (text: string) => string;
}

/** One attempt under way. */
export interface Attempt {
  spec: AttemptSpec;
  io: AttemptIo;
  place: Place;
  tools: Tools;
}

/** Starts a fresh agent within the run's limits, and forwards its activity and spending. */
export function callAgent(
  { spec, io, place, tools }: Attempt,
  agent: AgentRef,
  call: Pick<AgentRequest, 'prompt' | 'access' | 'answerSchema'>,
  hasClaimed?: () => boolean,
): Promise<AgentResult> {
  const { root, wrapper, origin } = place;
  const { timeoutMs } = spec.step.policy;
  const { idleTimeoutMs } = spec.settings;
  const request = {
    ...call,
    cwd: root,
    origin,
    wrapper,
    withheld: tools.sandbox?.withheld,
    model: agent.model,
    effort: effortsIn(agent.effort).at(spec.wasRejected ? -1 : 0),
    timeoutMs,
    idleTimeoutMs,
    mark: tools.mark,
  };
  io.onActivity({ kind: 'prompt', text: call.prompt });
  return io.spend(({ shareUsd: budgetUsd, onSpending }) =>
    tools.slots.hold(async (slot) =>
      tools.agentOf(agent).run(
        {
          ...request,
          env: {
            ...tools.sandbox?.outsideEnv,
            ...(await place.variables?.()),
            ...tools.sandbox?.env,
            ...spec.env,
            ...slot,
          },
          budgetUsd,
        },
        {
          signal: io.signal,
          onSpending,
          hasClaimed,
          onActivity: ({ kind, text }) =>
            io.onActivity({ kind, text: text.replaceAll(`${root}/`, '') }),
        },
      ),
    ),
  );
}

/**
 * The agent and model to record for a call. If no model was requested, the one with the most output
 * is named.
 */
export function callerOf(
  { name, model }: AgentRef,
  { usage = [] }: Pick<AgentResult, 'usage'> = {},
): Caller {
  const [main] = usage.toSorted((a, b) => b.outputTokens - a.outputTokens);
  return { agent: name, model: model ?? main?.model };
}
