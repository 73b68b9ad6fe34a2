import { existsSync } from 'node:fs';
import { gitVersion, isTooOldForBranches, OLDEST_VERSION } from '@ci/git/internal';
import { detect } from '@ci/plan-runner';
import { findMissingPrograms } from '@ci/plan-runner/internal';
import { findBubblewrapProblem, findSandboxProblem } from '@ci/sandbox/internal';
import { bypassesPermissions, defineAgents } from '@ci/schema/internal';
import { openProject, type Project } from '@ci/workspace';
import manifest from '../../package.json' with { type: 'json' };
import { examineAgents } from './agents.js';
import { type Finding, failure, probe } from './finding.js';
import { examinePullRequests } from './pull-requests.js';

/** Checks everything that a run needs. One failure does not stop the remaining checks. */
export async function examine({
  cwd,
  env,
}: {
  cwd: string;
  env: NodeJS.ProcessEnv;
}): Promise<{ findings: Finding[]; project?: Project }> {
  const findings = [examineNode(process.versions.node), await examineGit(cwd, env)];

  let project: Project;
  try {
    project = openProject({ cwd, env });
  } catch (error) {
    const detail = 'Not checked, because the config names it';
    findings.push(failure('config', error), {
      name: 'agent',
      status: 'warn',
      detail,
      remedy: 'Mend the config first.',
    });
    return { findings };
  }
  return {
    findings: [
      ...findings,
      ...examineConfig(project),
      ...(await examineAgents(project, env)),
      await examineIsolation(env, project),
      await examineSandbox(env, project),
      await examineChecks(env, project),
      ...(await examinePullRequests(env, project)),
    ],
    project,
  };
}

async function examineGit(cwd: string, env: NodeJS.ProcessEnv): Promise<Finding> {
  const found = await probe('git', () => gitVersion(cwd, env));
  if (found.status !== 'ok' || !isTooOldForBranches(found.detail)) return found;
  return {
    ...found,
    status: 'warn',
    detail: `${found.detail} runs only in place: --branch, --parallel, --pr, workers and evidence will not work`,
    remedy: `Update git to ${OLDEST_VERSION} or later.`,
  };
}

/**
 * Only pipelines use bubblewrap, and they can fall back to copies, so its absence is usually just a
 * warning.
 */
async function examineIsolation(env: NodeJS.ProcessEnv, { config }: Project): Promise<Finding> {
  const problem = await findBubblewrapProblem(env);
  if (!problem)
    return {
      name: 'isolation',
      status: 'ok',
      detail: "bubblewrap works, so pipelines' read-only mounts are real",
    };
  return {
    name: 'isolation',
    status: config.isolation === 'bubblewrap' ? 'fail' : 'warn',
    detail: `${problem}, so pipelines' mounts are copies`,
    remedy: 'For real isolation, on Linux: apt install bubblewrap, and permit user namespaces.',
  };
}

async function examineSandbox(env: NodeJS.ProcessEnv, { config }: Project): Promise<Finding> {
  const problem = await findSandboxProblem(env);
  if (!problem)
    return { name: 'sandbox', status: 'ok', detail: 'It starts, so --sandbox can be used' };
  return { ...failure('sandbox', problem), status: config.sandbox ? 'fail' : 'warn' };
}

async function examineChecks(env: NodeJS.ProcessEnv, project: Project): Promise<Finding> {
  const name = 'checks';
  const { checks: set, auto } = project.config;
  const { checks, sources } = set.length > 0 ? { checks: set } : await detect({ project });
  if (checks.length === 0)
    return {
      name,
      status: 'warn',
      detail: 'None is set, and none was found',
      remedy: 'Give each run one with --check.',
    };
  const found = sources
    ? `Found: ${checks.map((it) => `${it} (${sources[it]})`).join('; ')}`
    : checks.join('; ');
  const missing = (await findMissingPrograms(checks, { cwd: project.root, env })).join(' and ');
  if (missing)
    return {
      name,
      status: 'warn',
      detail: `${found}, but ${missing} cannot be run`,
      remedy: `Install ${missing}, or give each run a check with --check.`,
    };
  if (auto || set.length > 0) return { name, status: 'ok', detail: found };
  const remedy = 'Use them with --auto, or keep them: claude-iterate detect --save';
  return { name, status: 'warn', detail: `None is set. ${found}`, remedy };
}

export function examineNode(version: string): Finding {
  const minimum = manifest.engines.node.replace('>=', '');
  if (version.localeCompare(minimum, 'en', { numeric: true }) >= 0)
    return { name: 'Node', status: 'ok', detail: version };
  return {
    name: 'Node',
    status: 'fail',
    detail: `${version} is too old`,
    remedy: `Install Node ${minimum} or newer.`,
  };
}

function examineConfig({ configFiles, warnings, config }: Project): Finding[] {
  const name = 'config';
  const files = configFiles.filter((file) => existsSync(file)).join(', ');
  const findings: Finding[] = [
    { name, status: 'ok', detail: files || 'No file, so the defaults apply' },
  ];
  for (const detail of warnings)
    findings.push({ name, status: 'warn', detail, remedy: 'Correct the key, or remove it.' });
  for (const [agent, { args }] of defineAgents(config)) {
    if (!bypassesPermissions(args)) continue;
    const key = config.agents?.[agent]?.args ? `agents.${agent}.args` : 'claude.args';
    const remedy = 'Remove the flag, and grant what is needed with --allow.';
    findings.push({
      name,
      status: 'warn',
      detail: `${key} turns permission prompts off`,
      remedy,
    });
  }
  return findings;
}
