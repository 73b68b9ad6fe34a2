import { dirname } from 'node:path';
import type {
  ClientContext,
  InitializeResponse,
  SetSessionConfigOptionResponse,
} from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { AgentRequest } from '../agent.js';
import { maybe, text } from '../fields.js';

/** The version of the protocol that we speak. */
const PROTOCOL_VERSION = 1;

/** Agents that predate the protocol's config options report their model in this field. */
const modelsSchema = z.object({ models: maybe(z.object({ currentModelId: text })) });

export function initialize(agent: ClientContext): Promise<InitializeResponse> {
  return agent.request('initialize', { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
}

/**
 * Opens a session with the request's folders and model. A session costs nothing until it is
 * prompted.
 */
export async function openSession(
  agent: ClientContext,
  { cwd, access, model, effort }: Pick<AgentRequest, 'cwd' | 'access' | 'model' | 'effort'>,
): Promise<{ sessionId: string; model?: string; efforts: string[] }> {
  const { agentCapabilities } = await initialize(agent);
  const folders = [...new Set([...access.folders, ...(access.files ?? []).map(dirname)])];
  const takesFolders = agentCapabilities?.sessionCapabilities?.additionalDirectories;
  const session = await agent.request('session/new', {
    cwd,
    mcpServers: [],
    additionalDirectories: takesFolders ? folders : undefined,
  });
  const { sessionId, modes, configOptions } = session;

  // The user's own settings may start the session in a mode that never asks for permission.
  const asking = ['read-only', 'default'].find((id) =>
    modes?.availableModes.some((it) => it.id === id),
  );
  if (access.kind === 'read' && asking && asking !== modes?.currentModeId)
    await agent.request('session/set_mode', { sessionId, modeId: asking });

  const option = configOptions?.find(({ category, id }) => category === 'model' || id === 'model');
  const current = option
    ? String(option.currentValue)
    : modelsSchema.parse(session).models?.currentModelId;
  const set = (configId: string, value: string): Promise<SetSessionConfigOptionResponse> =>
    agent.request('session/set_config_option', { sessionId, configId, value });
  // Each model may have other levels of effort.
  let options = configOptions;
  if (model && model !== current) {
    if (option) options = (await set(option.id, model)).configOptions ?? options;
    else await agent.request('session/set_model', { sessionId, modelId: model });
  }
  const thinking = options?.find(({ category }) => category === 'thought_level');
  if (effort && thinking) await set(thinking.id, effort);
  const choices = thinking?.type === 'select' ? thinking.options : [];
  const efforts = choices
    .flatMap((it) => ('group' in it ? it.options : it))
    .map(({ value }) => value);
  return { sessionId, model: model ?? current, efforts };
}
