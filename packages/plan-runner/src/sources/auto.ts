import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ABILITIES } from '@ci/agent/internal';
import { listSome, type RunOptions } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { type Detection, detect, detectChecks } from '../detect/detect.js';
import { workersOf } from './agents/vet-agents.js';
import type { Start, StartRequest } from './resolve-start.js';

/** With `auto`, what `detect` finds. Only the settings that nothing else sets take their value from it. */
export async function detectOptions(
  { project, env, agent }: StartRequest,
  { sourced, settings, run }: Start,
  steps: Step[],
): Promise<RunOptions | undefined> {
  // While the protection is in question, nothing is filled in. That would hide a setting that an
  // agent has removed.
  const isInQuestion = run && run.violations.length + run.uncheckedSteps.length > 0;
  if (!settings.auto || isInQuestion) return undefined;
  // No sandbox is wanted if the user turns permission checks off, or chooses an agent that cannot
  // be confined.
  const wantsSandbox =
    sourced.sandbox.source === 'default' &&
    !settings.skipPermissions &&
    steps.flatMap(workersOf).every(({ type }) => (type ? ABILITIES[type] : agent)?.canSandbox);
  const found = toOptions(await detect({ project, env, sandbox: wantsSandbox }));
  // Poetry keeps its environment in the home folder, which the sandbox replaces with an empty one.
  if (
    !settings.branch &&
    found.checks &&
    (settings.sandbox ?? found.sandbox) &&
    found.setup?.includes('poetry install') &&
    !existsSync(join(project.root, '.venv'))
  )
    found.checks.unshift('poetry install');
  if (!settings.branch) delete found.setup;
  if (settings.evidence === 'off' || settings.measure) delete found.mutants;
  if (!(settings.sandbox || found.sandbox)) delete found.allowHosts;
  return found;
}

/** The findings as settings. What was not found is left out, so that it stays unset. */
export function toOptions(found: Detection): RunOptions {
  const { checks, setup, tests, mutants, allow, sandbox, allowHosts, maxRepeats } = found;
  const all = Object.entries({
    checks,
    setup,
    tests,
    mutants,
    allow,
    sandbox,
    allowHosts,
    maxRepeats,
  });
  return Object.fromEntries(all.filter(([, it]) => (Array.isArray(it) ? it.length > 0 : it)));
}

/** If no step has a check, a warning that names the checks that the project seems to have. */
export function hintAtChecks(
  { project, options = {} }: StartRequest,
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
