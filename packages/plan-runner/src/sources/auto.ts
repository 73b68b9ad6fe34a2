import { existsSync } from 'node:fs';
import { ABILITIES } from '@ci/agent/internal';
import { listSome, type RunOptions, type Source } from '@ci/schema';
import type { AgentRef } from '@ci/schema/internal';
import { readSettings } from '@ci/workspace';
import { workspacePath } from '@ci/workspace/internal';
import { type Detection, detect, detectChecks } from '../detect/detect.js';
import { workersOf } from './agents/vet-agents.js';
import { resolveStart, type StartRequest } from './resolve-start.js';

type Request = StartRequest & { env?: NodeJS.ProcessEnv };

/**
 * With `auto`, fills in what `detect` finds for each setting that neither the options nor any
 * config sets.
 * `findWorkers` is for steps that may name agents of their own.
 */
export async function withAuto<Given extends Request>(
  request: Given,
  kind: Source['kind'],
  findWorkers?: (request: Given) => Promise<AgentRef[]>,
): Promise<Given> {
  const { project, name, options = {}, env } = request;
  const path = workspacePath(project, name);
  if (options.auto === false || !(options.auto || project.config.auto || existsSync(path)))
    return request;
  const { config, settings, exists, run } = await resolveStart(request, { kind, mayCreate: true });
  // While the protection is in question, nothing is filled in. That would hide a setting that an
  // agent has removed.
  const isInQuestion = run && run.violations.length + run.uncheckedSteps.length > 0;
  if (!config.auto || isInQuestion) return request;

  const unset = readSettings(project, exists ? { name, path } : 'project')
    .filter(
      ({ key, source }) => source === 'default' && options[key as keyof RunOptions] === undefined,
    )
    .map(({ key }) => key);
  // No sandbox is wanted if the user turns permission checks off, or chooses an agent that cannot
  // be confined.
  const wantsSandbox =
    unset.includes('sandbox') &&
    !settings.skipPermissions &&
    ((await findWorkers?.(request)) ?? workersOf({ policy: { agents: settings.agents } })).every(
      ({ type }) => (type ? ABILITIES[type].canSandbox : request.agent?.canSandbox),
    );
  const found = toOptions(await detect({ project, env: wantsSandbox ? env : undefined }));
  if (!settings.branch) delete found.setup;
  if (!(config.sandbox || found.sandbox)) delete found.allowHosts;
  const filled = Object.entries(found).filter(([key]) => unset.includes(key));
  return { ...request, options: { ...options, ...Object.fromEntries(filled) } };
}

/** The findings as settings. What was not found is left out, so that it stays unset. */
export function toOptions(found: Detection): RunOptions {
  const { checks, setup, freeze, allow, sandbox, allowHosts, maxRepeats } = found;
  const all = Object.entries({ checks, setup, freeze, allow, sandbox, allowHosts, maxRepeats });
  return Object.fromEntries(all.filter(([, it]) => (Array.isArray(it) ? it.length > 0 : it)));
}

/** If no step has a check, a warning that names the checks that the project seems to have. */
export function hintAtChecks(
  { project, options = {} }: Omit<StartRequest, 'name'>,
  steps: { checks: string[] }[],
): string[] {
  if (options.checks || steps.length === 0 || steps.some(({ checks }) => checks.length > 0))
    return [];
  const found = detectChecks(project.root).map((check) => `\`${check}\``);
  if (found.length === 0) return [];
  return [
    `No check is set, so nothing runs ${listSome(found, 3)}, and the agent may not either. Add --auto to use what "claude-iterate detect" finds.`,
  ];
}
