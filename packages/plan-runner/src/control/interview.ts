import { converse } from '@ci/agent/internal';
import { readText } from '@ci/files';
import { claudeOf } from '@ci/schema/internal';
import { type Project, type Workspace } from '@ci/workspace';
import { lockWorkspace, workspaceConfig } from '@ci/workspace/internal';
import type { Host } from '../model/host.js';
import { withoutOwnSecrets } from '../model/own-secrets.js';
import template from '../prompts/interview.md';
import { render } from '../prompts/render.js';
import { resolveAgents } from '../sources/agents/resolve-agents.js';

/** How an interview ended. */
export interface InterviewResult {
  /** What became of INSTRUCTIONS.md. */
  instructions: 'written' | 'unchanged' | 'missing';
  /** The exit code of Claude Code, or null if a signal ended it. */
  exitCode: number | null;
}

/**
 * Hands this process's terminal to Claude Code, which interviews the user and writes or revises
 * the workspace's instructions. It counts as a setup iteration.
 */
export async function interview({
  project,
  workspace,
  env,
  signal,
}: { project: Project; workspace: Workspace } & Omit<Host, 'onEvent'>): Promise<InterviewResult> {
  const metadata = await workspace.getMetadata();
  const config = workspaceConfig(project, metadata);
  const { checks } = config;
  const claude = claudeOf(config);
  const [{ model } = {}] = resolveAgents({
    config,
    options: { agent: 'claude' },
    hasCustom: false,
  }).work;
  const { name, path } = workspace;
  const file = workspace.getInstructionsPath();
  const read = (): string => readText(file)?.trim() ?? '';

  const lock = lockWorkspace(workspace);
  try {
    const before = read();
    const revising = before !== '';
    const exitCode = await converse(
      {
        ...claude,
        cwd: project.root,
        env: { ...withoutOwnSecrets(env), ...claude.env, CLAUDE_ITERATE_WORKSPACE: path },
      },
      {
        brief: render(template, { name, file, checks, revising, loop: metadata.mode === 'loop' }),
        opening: `Help me ${revising ? 'revise' : 'write'} the instructions for "${name}", in ${file}`,
        folder: path,
        file,
        model,
        signal,
      },
    );
    await workspace.incrementIterations('setup');
    const after = read();
    return {
      instructions: after === '' ? 'missing' : after === before ? 'unchanged' : 'written',
      exitCode,
    };
  } finally {
    lock.release();
  }
}
