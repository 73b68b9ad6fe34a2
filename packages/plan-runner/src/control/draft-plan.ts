import { accessSync, constants, lstatSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Agent, AgentActivity } from '@ci/agent';
import { keepOriginal, type Original, offerDraft, parseDraft } from '@ci/backlog/internal';
import { makeFolder, printable, refuseIfTooLong, writeAtomic } from '@ci/files';
import { type Ending, IterateError, toIterateError, toMs } from '@ci/schema';
import { type AgentRef } from '@ci/schema/internal';
import { describeEnding } from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import { redactorFor } from '@ci/workspace/internal';
import { detect } from '../detect/detect.js';
import { newMark } from '../integrate/leftovers.js';
import type { Host } from '../model/host.js';
import template from '../prompts/draft.md';
import { fenced, render } from '../prompts/render.js';
import { resolveAgents } from '../sources/agents/resolve-agents.js';
import { toOptions } from '../sources/auto.js';
import { mergeSettings } from '../sources/merge-settings.js';
import { readOriginal } from '../sources/plan/draft-original.js';
import { DEFAULT_PLAN } from '../sources/plan/plan-file.js';
import { projectPath } from '../sources/source-file.js';
import { AgentRegistry } from './agent-registry.js';

/** What a plan is to achieve, and where it goes. */
export interface DraftRequest extends Omit<Host, 'onEvent'> {
  project: Project;
  /** What the plan is to achieve. With `from`, it holds extra guidance and may be empty. */
  goal: string;
  /**
   * A document to turn into the plan, absolute or relative to the project. The plan keeps the
   * document's text.
   */
  from?: string;
  /** Where to save the plan, absolute or relative to the project. The default is `PLAN.md`. */
  file?: string;
  /** Whether an existing file may be replaced. */
  overwrite?: boolean;
  /** Whether the plan will be run with `auto`, so that its agents have what `detect` finds. By default the config says. */
  auto?: boolean;
  model?: string;
  /**
   * The agents that may draft, in order of preference, each as `NAME` or `NAME:MODEL`. The default
   * is the config's `agent`.
   */
  agents?: string[];
  /** A custom agent that the calling program supplies. */
  agent?: Agent;
  onActivity?: (activity: AgentActivity) => void;
}

/** A plan that was drafted and saved. */
export interface Draft {
  path: string;
  steps: { id: string; label: string; title: string; dependsOn: string[]; checks: string[] }[];
  warnings: string[];
  /** The estimated cost of drafting. */
  costUsd: number;
}

const MAX_TRIES = 3;
const SIGN_OFF = /\n\n(?:---\n\n)?(?:Let me know|Would you like|Shall I|Want me to)\b.*$/;

/** Has a read-only agent study the project and propose a plan. Only a draft that parses is saved. */
export async function draftPlan(request: DraftRequest): Promise<Draft> {
  const { project, goal, overwrite = false } = request;
  const file = projectPath(project, request.file ?? DEFAULT_PLAN);
  const path = resolve(project.root, file);
  refuseIfTooLong(Buffer.byteLength(goal), 'The goal');
  const original = request.from === undefined ? undefined : readOriginal(project, request.from);
  if (goal.trim() === '' && !original)
    throw new IterateError('NO_INSTRUCTIONS', 'The goal is empty', {
      hint: 'Say what the plan is to achieve.',
    });
  // Find out whether the file can be written before the agent is paid for.
  prepareToWrite(path, overwrite);
  const { work: drafters } = resolveAgents({
    config: project.config,
    options: { agent: request.agents, model: request.model },
    hasCustom: request.agent !== undefined,
  });
  const registry = new AgentRegistry(request, project.config);
  await registry.checkReady({ workAgents: [], reviewers: drafters });

  const terms = await describeTerms(request);
  let rejected: { draft: string; problem: string } | undefined;
  for (let tries = 1, costUsd = 0; ; tries++) {
    const answer = await ask(request, { registry, drafters }, { original, rejected, terms });
    let markdown = unwrap(answer.text);
    costUsd += answer.costUsd;
    try {
      const kept = original ? keepOriginal(markdown, file, original) : { markdown, warnings: [] };
      markdown = kept.markdown;
      const { phases, checks, warnings } = parseDraft(markdown, file);
      if (overwrite) writeAtomic(path, markdown);
      else writeFileSync(path, markdown, { flag: 'wx' });
      const steps = phases.map(({ id, label, title, dependsOn, checks: own }) => ({
        id,
        label,
        title,
        dependsOn,
        checks: [...new Set([...checks, ...own])],
      }));
      return { path, steps, warnings: [...warnings, ...kept.warnings], costUsd };
    } catch (thrown) {
      const { code, message, hint } = toIterateError(thrown);
      if (!['INVALID_PLAN', 'AMBIGUOUS_PLAN'].includes(code) || tries === MAX_TRIES)
        throw notSaved(message, markdown);
      rejected = {
        draft: fenced(markdown, 'markdown'),
        problem: `${message}\n${code === 'INVALID_PLAN' ? hint.replace(offerDraft(file), '') : 'Leave only one series of steps.'}`,
      };
    }
  }
}

/** What a run of the plan would check, and let its agents run. */
async function describeTerms({
  project,
  env,
  auto = project.config.auto,
}: DraftRequest): Promise<object> {
  const detected = auto ? toOptions(await detect({ project, env })) : {};
  const { checks, allow, sandbox, allowHosts } = mergeSettings('plan', {
    project,
    ofWorkspace: {},
    options: {},
    detected,
  });
  return {
    checks: checks.value,
    allow: allow.value,
    isSandboxed: sandbox.value,
    hosts: allowHosts.value?.join(', '),
    auto,
  };
}

async function ask(
  request: DraftRequest,
  { registry, drafters }: { registry: AgentRegistry; drafters: AgentRef[] },
  { original, rejected, terms }: { original?: Original; rejected?: object; terms: object },
): Promise<{ text: string; costUsd: number }> {
  const { project, goal, env, signal = new AbortController().signal } = request;
  const { root, config } = project;

  const redact = redactorFor(project, env);
  const { ending, text, costUsd } = await registry.ask(drafters, (agent, choice) =>
    agent.run(
      {
        prompt: render(template, {
          root,
          goal,
          ...terms,
          rejected,
          original: original && { file: original.file, text: fenced(original.text, '') },
        }),
        cwd: root,
        env: {},
        access: { kind: 'read', folders: [] },
        ...choice,
        timeoutMs: toMs(config.timeout),
        idleTimeoutMs: toMs(config.idleTimeout),
        mark: newMark(),
      },
      {
        signal,
        onActivity: (it) => request.onActivity?.({ ...it, text: redact(printable(it.text)) }),
      },
    ),
  );
  if (ending.kind !== 'finished') throw noDraft(ending);
  return { text: redact(printable(text)), costUsd: costUsd ?? 0 };
}

/** The plan, without the greeting or the code fence that a model may put around it. */
function unwrap(answer: string): string {
  const opening = /^(?:(`{3,}|~{3,})(?:markdown|md)?[ \t]*|#{1,6} .*)$/m.exec(answer);
  const [line = '', fence] = opening ?? [];
  const from = opening?.index ?? 0;
  const to = fence ? answer.lastIndexOf(`\n${fence}`) : -1;
  const plan = to > from ? answer.slice(from + line.length, to) : answer.slice(from);
  return `${plan.trim().replace(SIGN_OFF, '')}\n`;
}

function prepareToWrite(path: string, overwrite: boolean): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found && (!overwrite || found.isDirectory())) {
    throw new IterateError('FILE_EXISTS', `${path} exists already`, {
      hint: `Name another file with --out${found.isDirectory() ? '' : ', or replace it with --force'}.`,
    });
  }
  makeFolder(dirname(path));
  accessSync(dirname(path), constants.W_OK);
}

/**
 * The error for a draft that could not be saved. The draft was paid for, so a copy is kept in a
 * temp folder.
 */
function notSaved(why: string, markdown: string): IterateError {
  const copy = join(mkdtempSync(join(tmpdir(), 'claude-iterate-draft-')), DEFAULT_PLAN);
  writeFileSync(copy, markdown);
  return new IterateError('NO_DRAFT', `The draft was not saved: ${why}`, {
    hint: `It is in ${copy}. Mend it by hand, or run the command again.`,
  });
}

function noDraft(ending: Ending): IterateError {
  if (ending.kind === 'interrupted')
    return new IterateError('INTERRUPTED', 'Interrupted', { hint: 'No plan was written.' });
  return new IterateError('NO_DRAFT', `No draft: the agent ${describeEnding(ending)}`, {
    hint: ending.kind === 'fatal' ? ending.hint : 'No plan was written. Run the command again.',
  });
}
