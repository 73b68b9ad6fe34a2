import type { ClientContext } from '@agentclientprotocol/sdk';
import { IterateError } from '@ci/schema';
import type { AgentRequest, AgentResult } from '../agent.js';
import { fullPrompt } from '../call/answer.js';
import { Call } from '../call/call.js';
import {
  type Client,
  type ClientOptions,
  locate,
  noPriceError,
  refuseUnknownEffort,
} from '../client.js';
import { hasListPrice } from '../prices.js';
import { connect } from './connect.js';
import { initialize, openSession } from './session.js';
import { Turn } from './turn.js';

const TIMEOUT_MS = 90_000;

/** Any agent that speaks the Agent Client Protocol on its standard input and output. */
export function acpClient(options: ClientOptions): Client {
  const client = locate(options);
  return {
    async describe() {
      const { agentInfo } = await queryAgent(client, initialize);
      const version = agentInfo ? `${agentInfo.name} ${agentInfo.version}` : 'An ACP agent';
      return `${version} at ${client.command}`;
    },
    async checkReady() {
      await queryAgent(client, initialize);
    },
    async checkPriced(given) {
      const model = given ?? (await queryAgent(client, openSession)).model;
      if (!model || !(await hasListPrice(model))) throw noPriceError(client.name, model);
    },
    async checkEffort(effort, model) {
      const { efforts } = await queryAgent(client, (agent, request) =>
        openSession(agent, { ...request, model }),
      );
      refuseUnknownEffort(client.name, effort, efforts);
    },
    run: (request, context) => Call.open(client, request, context).then(runTurn),
  };
}

async function runTurn(call: Call): Promise<AgentResult> {
  const { request } = call;
  const turn = new Turn(call);
  const exit = await connect(call, turn, async (agent) => {
    const { sessionId, model = turn.model } = await openSession(agent, request);
    turn.model = model;
    const prompt = [{ type: 'text' as const, text: fullPrompt(request) }];
    return turn.end(await agent.request('session/prompt', { sessionId, prompt }));
  });
  return call.result(exit);
}

/** Starts the agent only to ask a question that costs nothing, such as its version. */
async function queryAgent<Answer>(
  client: ClientOptions,
  question: (agent: ClientContext, request: AgentRequest) => Promise<Answer>,
): Promise<Answer> {
  const request: AgentRequest = {
    prompt: '',
    cwd: client.cwd,
    env: {},
    access: { kind: 'read', folders: [], distrustsProject: true },
    timeoutMs: TIMEOUT_MS,
    idleTimeoutMs: TIMEOUT_MS,
    mark: 'version',
  };
  const context = { signal: new AbortController().signal, onActivity: () => undefined };
  const call = await Call.open(client, request, context);
  let answer: Answer | undefined;
  const exit = await connect(call, undefined, async (agent) => {
    answer = await question(agent, request);
    return { kind: 'finished' };
  });
  if (answer) return answer;
  const { ending } = call.result(exit);
  const why = 'message' in ending ? ending.message : ending.kind;
  throw new IterateError('AGENT_BROKEN', `${client.name} does not answer: ${why}`, {
    hint:
      ending.kind === 'fatal'
        ? ending.hint
        : `Check that agents.${client.name}.command and .args start it as an ACP agent. Many need "acp" or "--acp".`,
  });
}
