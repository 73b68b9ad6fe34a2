import type { Agent, AgentResult } from '@ci/agent';
import { type Ending, findProblems, formatDuration, isRecord, toIterateError } from '@ci/schema';
import { denialSchema, endingSchema, tokenUsageSchema } from '@ci/schema/internal';
import { sleepUntil } from '../model/clock.js';

const NO_RESULT = { costUsd: null, text: '', denials: [] };

/**
 * Wraps an agent that the host program supplies: it enforces the timeout, and turns anything
 * returned or thrown into a valid result.
 */
export function withSafeguards(agent: Agent): Agent {
  return {
    canBeWrapped: agent.canBeWrapped,
    canSandbox: agent.canSandbox,
    checkReady: async (needs) => agent.checkReady?.(needs),
    checkEffort: agent.checkEffort?.bind(agent),
    async run(request, context) {
      const controller = new AbortController();
      const signal = AbortSignal.any([context.signal, controller.signal]);
      void sleepUntil(Date.now() + request.timeoutMs, controller.signal).then(() =>
        controller.abort(),
      );
      const cutShort = (): Ending =>
        context.signal.aborted
          ? { kind: 'interrupted' }
          : {
              kind: 'timeout',
              message: `still running after ${formatDuration(request.timeoutMs)}`,
            };
      try {
        const result = toResult(await agent.run(request, { ...context, signal }));
        return signal.aborted && result.ending.kind === 'interrupted'
          ? { ...result, ending: cutShort() }
          : result;
      } catch (error) {
        const { message, hint } = toIterateError(error);
        return {
          ...NO_RESULT,
          ending: signal.aborted ? cutShort() : { kind: 'fatal', message, hint },
        };
      } finally {
        controller.abort();
      }
    },
  };
}

/** Validates a custom agent's result. The result goes into the journal, which must stay readable. */
function toResult(given: unknown): AgentResult {
  const {
    ending,
    costUsd,
    isLowerBound,
    usage = [],
    text = '',
    denials = [],
    answer,
  } = (isRecord(given) ? given : {}) as Partial<AgentResult>;
  const [problem] = [
    ...findProblems(endingSchema, ending),
    ...usage.flatMap((it) => findProblems(tokenUsageSchema, it)),
    ...denials.flatMap((it) => findProblems(denialSchema, it)),
  ];
  if (!ending || problem) {
    const hint = "Resolve with at least { ending: { kind: 'finished' } }.";
    return {
      ...NO_RESULT,
      ending: { kind: 'fatal', message: `its result is not valid: ${problem}`, hint },
    };
  }
  const isKnown = typeof costUsd === 'number' && Number.isFinite(costUsd) && costUsd >= 0;
  return {
    ending,
    costUsd: isKnown ? costUsd : null,
    isLowerBound: isLowerBound ? true : undefined,
    usage: usage.length > 0 ? usage : undefined,
    text: typeof text === 'string' ? text : '',
    denials,
    answer,
  };
}
