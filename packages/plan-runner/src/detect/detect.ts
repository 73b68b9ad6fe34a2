import { findExecutable } from '@ci/agent/internal';
import { findSandboxProblem } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';
import { OBSTACLES } from './ci/job.js';
import { ECOSYSTEMS } from './ecosystems.js';
import { filesOf, hostsIn, type ProjectFiles, type Toolchain } from './project-files.js';

/** The settings that suit a project. */
export interface Detection {
  checks: string[];
  setup: string | null;
  /** The patterns that match the project's tests. */
  tests: string[];
  /** How many mutants to try for each step. It is 0 if there is no check. */
  mutants: number;
  allow: string[];
  /** Whether the sandbox starts on this machine. */
  sandbox: boolean;
  allowHosts: string[];
  maxRepeats: number;
  /** The file that each check, setup command, pattern and rule came from. */
  sources: Record<string, string>;
  /** The steps of the project's CI that are not taken, each with its file and the reason. */
  leftOut: { command: string; source: string; reason: string }[];
}

const MAX_REPEATS = 5;
const MUTANTS = 6;
/** A manifest's check is not taken if CI shows that it needs one of these. */
const NEEDS_MORE = [OBSTACLES.service, OBSTACLES.secret, OBSTACLES.browser];
const RUNS_TESTS =
  /test|spec|unit|\b(jest|mocha|tox|nox|cov(erage)?|verify|check|ci)\b(?!:)|gradlew? .*build|\.sh\b/;

/** What an agent needs in any repository. None of it commits or discards work. */
const GIT_TOOLS = ['git mv', 'git add'];

/** Reads a project's CI and manifests, and runs none of its commands. Without `env`, or with `sandbox: false`, the sandbox is not tried. */
export async function detect({
  project,
  env,
  sandbox = true,
}: {
  project: Pick<Project, 'root'>;
  env?: NodeJS.ProcessEnv;
  sandbox?: boolean;
}): Promise<Detection> {
  const files = filesOf(project.root);
  const toolchains = readToolchains(files);
  // This is imported lazily, so that other commands do not wait for the YAML library to load.
  const { readCi } = await import('./ci/read-ci.js');
  const ci = readCi(
    files,
    (program) => !env || findExecutable(program, { cwd: project.root, env }) !== undefined,
  );
  const sources = new Map(ci.checks);
  const collect = (pick: (toolchain: Toolchain) => string[]): string[] => {
    for (const toolchain of toolchains)
      for (const value of pick(toolchain))
        if (!sources.has(value)) sources.set(value, toolchain.file);
    return [...new Set(toolchains.flatMap(pick))];
  };

  const hasTests = [...ci.checks.keys()].some((it) => RUNS_TESTS.test(it));
  const unfit = new Set(
    ci.leftOut.flatMap(({ command, reason }) => (NEEDS_MORE.includes(reason) ? command : [])),
  );
  const isLacking = (check: string): boolean =>
    !unfit.has(check) && (ci.checks.size === 0 || (!hasTests && RUNS_TESTS.test(check)));
  const checks = [...ci.checks.keys(), ...collect((it) => it.checks.filter(isLacking))];
  const tests = collect((it) => keepMatching(it.tests, files));
  const allow = collect(({ tools }) => [...tools, ...GIT_TOOLS].map((it) => `Bash(${it}:*)`));
  const allowHosts = collect(({ hosts = [], mirrors = [] }) => [
    ...hosts,
    ...mirrors.flatMap((it) => hostsIn(env?.[it])),
  ]);
  // Where CI installs with an action, the manifest says how.
  const isInstalledByCi = (command: string): boolean =>
    [...ci.setup.keys()].some((it) => toolOf(it) === toolOf(command));
  const setups = [
    ...toolchains.flatMap(({ setup, file }) =>
      setup && !isInstalledByCi(setup.command) ? { ...setup, file: setup.file ?? file } : [],
    ),
    ...Array.from(ci.setup, ([command, file]) => ({ command, file })),
  ];
  const setup = setups.map(({ command }) => command).join(' && ');
  if (setup) sources.set(setup, [...new Set(setups.map(({ file }) => file))].join(', '));
  return {
    checks,
    setup: setup || null,
    tests,
    mutants: checks.length > 0 ? MUTANTS : 0,
    allow,
    sandbox: sandbox && env !== undefined && !(await findSandboxProblem(env)),
    allowHosts,
    maxRepeats: MAX_REPEATS,
    sources: Object.fromEntries(sources),
    leftOut: ci.leftOut,
  };
}

/** The tool that an install command runs. JavaScript's package managers count as one. */
function toolOf(command: string): string {
  return (
    command
      .replace(/^(\w+=\S* )*/, '')
      .replace(/^(pnpm|yarn|bun)/, 'npm')
      .split(' ')[0] ?? ''
  );
}

/** Detects only the manifests' checks, which takes far less time than {@link detect}. */
export function detectChecks(root: string): string[] {
  return readToolchains(filesOf(root)).flatMap(({ checks }) => checks);
}

function readToolchains(files: ProjectFiles): (Toolchain & { file: string })[] {
  const found = ECOSYSTEMS.flatMap((ecosystem) => {
    const file = ecosystem.markers.find(files.has);
    return file ? { ...ecosystem.read(files, file), file, isFallback: ecosystem.isFallback } : [];
  });
  const hasChecks = found.some(({ checks, isFallback }) => checks.length > 0 && !isFallback);
  return found.map((it) => (it.isFallback && hasChecks ? { ...it, checks: [], tests: [] } : it));
}

/** The patterns that match some file that no earlier pattern matches. */
function keepMatching(patterns: string[], { glob }: ProjectFiles): string[] {
  const seen = new Set<string>();
  return patterns.filter((pattern) => {
    const { size } = seen;
    for (const path of glob([pattern])) seen.add(path);
    return seen.size > size;
  });
}
