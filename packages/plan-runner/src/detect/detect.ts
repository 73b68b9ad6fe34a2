import { findSandboxProblem } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';
import { ECOSYSTEMS } from './ecosystems.js';
import { filesOf, type ProjectFiles, type Toolchain } from './project-files.js';

/** The settings that suit a project. */
export interface Detection {
  checks: string[];
  setup: string | null;
  /** The patterns that match the project's tests. */
  tests: string[];
  /** How many mutants to try for each step. It is 0 if there is no check. */
  mutants: number;
  allow: string[];
  /** Whether the sandbox starts on this machine, and the project's tools work in it. */
  sandbox: boolean;
  allowHosts: string[];
  maxRepeats: number;
  /** The file that each check, setup command, pattern and rule came from. */
  sources: Record<string, string>;
}

const MAX_REPEATS = 5;
const MUTANTS = 6;

/** What an agent needs in any repository. None of it commits or discards work. */
const GIT_TOOLS = ['git mv', 'git add'];

/** Reads a project's manifests, and runs none of its commands. Without `env`, the sandbox is not tried. */
export async function detect({
  project,
  env,
}: {
  project: Pick<Project, 'root'>;
  env?: NodeJS.ProcessEnv;
}): Promise<Detection> {
  const files = filesOf(project.root);
  const toolchains = readToolchains(files);
  const sources = new Map<string, string>();
  const collect = (pick: (toolchain: Toolchain) => string[]): string[] => {
    for (const toolchain of toolchains)
      for (const value of pick(toolchain))
        if (!sources.has(value)) sources.set(value, toolchain.file);
    return [...new Set(toolchains.flatMap(pick))];
  };

  const checks = collect((it) => it.checks);
  const tests = collect((it) => keepMatching(it.tests, files));
  const allow = collect(({ tools }) => [...tools, ...GIT_TOOLS].map((it) => `Bash(${it}:*)`));
  const allowHosts = collect(({ hosts = [] }) => hosts);
  const setups = toolchains.flatMap(({ setup, file }) =>
    setup ? { ...setup, file: setup.file ?? file } : [],
  );
  const setup = setups.map(({ command }) => command).join(' && ');
  if (setup) sources.set(setup, setups.map(({ file }) => file).join(', '));
  const mayConfine = env !== undefined && !toolchains.some(({ writesHome }) => writesHome);
  return {
    checks,
    setup: setup || null,
    tests,
    mutants: checks.length > 0 ? MUTANTS : 0,
    allow,
    sandbox: mayConfine && !(await findSandboxProblem(env)),
    allowHosts,
    maxRepeats: MAX_REPEATS,
    sources: Object.fromEntries(sources),
  };
}

/** Detects only the checks, which takes far less time than {@link detect}. */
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
