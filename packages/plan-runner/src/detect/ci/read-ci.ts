import { posix } from 'node:path';
import { commandsIn } from '@ci/evidence/internal';
import { shellJoin } from '@ci/schema';
import type { ProjectFiles } from '../project-files.js';
import type { Use } from './classify.js';
import { classify, readScripts } from './classify.js';
import { readGitHubJobs } from './github.js';
import { readGitLabJobs } from './gitlab.js';
import type { CiJob, CiStep } from './job.js';
import { OBSTACLES } from './job.js';
import { readYaml } from './read-yaml.js';

/** A step of the project's CI that is no check here. */
interface LeftOut {
  command: string;
  source: string;
  /** Why, worded to follow "it". */
  reason: string;
}

/** What the project's CI runs on a pull request, each command with its file. */
export interface CiFindings {
  checks: Map<string, string>;
  setup: Map<string, string>;
  leftOut: LeftOut[];
}

/** A command that can be run alone. */
interface Piece extends CiStep {
  source: string;
  use: Use;
}

/** Variables that only choose versions, caches and colours, or that say where a job runs. */
const INCIDENTAL =
  /^(CI|TERM|GIT_\w+|CARGO|CARGO_INCREMENTAL|RUST_BACKTRACE|HUSKY)$|COLOR|VERSION|CACHE|TELEMETRY|TOKEN|^(TURBO|NX)_|PATH$|HOME$/;
const ALWAYS_SET = /^(HOME|PWD|PATH|TMPDIR)$/;
/** Matches a script whose lines cannot be run one by one. */
const IS_PROGRAM =
  /^\s*(if|for|while|case|export|set|source|pushd|function|\w+=\S*$|\w+\(\))\b|<<|(&&|\|)\s*$|^\s*\w+=(\$|\S*\s*$)/m;
const NEEDS_BASH = /\[\[|<\(|pipefail|\bsource\b|\bshopt\b|=\(|<<<|&>/;
/** A step with one of these obstacles may provide what later steps need, so those inherit the obstacle. */
const ENDS_JOB = [OBSTACLES.service, OBSTACLES.browser, OBSTACLES.publishes];

/** Reads the commands of the project's CI. It runs nothing. Those whose program is not installed are left out. */
export function readCi(files: ProjectFiles, isInstalled: (program: string) => boolean): CiFindings {
  const jobs = [...readGitHubJobs(files), ...readGitLabJobs(files)].map((job) => ({
    ...job,
    pieces: piecesOf(job, files, isInstalled),
  }));
  const hasChecks = ({ pieces }: (typeof jobs)[number]): boolean =>
    pieces.some(({ use }) => use === 'check');
  const hasSureChecks = jobs.some((job) => !job.isConditional && hasChecks(job));
  const isTaken = (job: (typeof jobs)[number]): boolean =>
    hasChecks(job) && !(job.isConditional && hasSureChecks);
  const taken = jobs.filter(isTaken).flatMap(({ pieces }) => pieces);
  const checks = taken.filter(({ use }) => use === 'check');
  // Of the installs in one folder by one tool, the one that does the most is taken.
  const installs = new Map<string, Piece>();
  for (const it of taken.filter(({ use }) => use === 'setup')) {
    const key = `${it.folder} ${/^(npm|pnpm|yarn|bun)/.test(it.script) || it.script.split(' ')[0]}`;
    if (installs.get(key)?.script.includes('--ignore-scripts') ?? true) installs.set(key, it);
  }
  const commands = new Set(
    taken.filter(({ use }) => typeof use === 'string').map(({ script }) => script),
  );
  const leftOut = jobs.flatMap((job) =>
    job.pieces.flatMap(({ script, source, use }) => {
      const reason =
        typeof use === 'object'
          ? use.obstacle
          : use === 'check' && !isTaken(job) && OBSTACLES.conditional;
      return reason && !commands.has(script) ? { command: script, source, reason } : [];
    }),
  );
  return {
    checks: toCommands(
      checks.filter((it, at) => !checks.some((other, index) => repeats(it, other, index < at))),
    ),
    setup: toCommands([...installs.values()], true),
    leftOut: [
      ...[...new Map(leftOut.toReversed().map((it) => [it.command, it])).values()].reverse(),
      ...findUnreadable(files),
    ],
  };
}

function findUnreadable(files: ProjectFiles): LeftOut[] {
  return files
    .glob(['.github/workflows/*.{yml,yaml}', '.gitlab-ci.yml'])
    .filter(
      (it) => /^\s*[^#\s]/m.test(files.read(it)) && Object.keys(readYaml(files, it)).length === 0,
    )
    .map((source) => ({
      command: `All of ${posix.basename(source)}`,
      source,
      reason: 'is not valid YAML',
    }));
}

/** Whether a check is another one again, with other variables or with a report of coverage. */
function repeats(it: Piece, other: Piece, isOtherEarlier: boolean): boolean {
  if (it.folder !== other.folder) return false;
  return it.script === other.script
    ? isOtherEarlier
    : it.script.replace(/( --)? --coverage\S*$/, '') === other.script;
}

function piecesOf(
  { file: source, steps, obstacle: ofJob }: CiJob,
  files: ProjectFiles,
  isInstalled: (program: string) => boolean,
): Piece[] {
  let inherited = ofJob;
  return steps.flatMap((whole) =>
    split(whole).map((step): Piece => {
      const own = classify(step.script, step.folder, files);
      const missing = typeof own === 'string' && findMissingProgram(step, files, isInstalled);
      const obstacle =
        step.obstacle ??
        (typeof own === 'object'
          ? own.obstacle
          : (inherited ??
            findUnresolved(step, files) ??
            (missing && `needs ${missing}, which is not installed`)));
      if (
        obstacle &&
        ENDS_JOB.includes(obstacle) &&
        /&\s*$|\binstall\b|\b(up|run|start|publish|deploy)\b(?<!(npm|yarn|bun) run)/.test(
          step.script,
        )
      )
        inherited ??= obstacle;
      return { ...step, source, use: obstacle && own !== 'nothing' ? { obstacle } : own };
    }),
  );
}

/** Splits a script into the commands that can be run alone. */
function split(step: CiStep): CiStep[] {
  const script = step.script
    .replace(/\s*\\\r?\n\s*/g, ' ')
    .replace(/^\s*#.*\n?|^\s*set -\w+( pipefail)?\s*\n/gm, '')
    .trim();
  const lines = script.split(/\s*\n\s*/);
  const hasOpenQuote = lines.some((line) => /['"]/.test(line.replace(/'[^']*'|"[^"]*"|#.*/g, '')));
  if (lines.length > 1 && (IS_PROGRAM.test(script) || hasOpenQuote))
    return [{ ...step, script: `set -e\n${script}` }];
  let { folder } = step;
  return lines
    .flatMap((line) => (/['"|;()`]/.test(line) ? line : line.replace(/ #.*/, '').split(' && ')))
    .flatMap((line) => {
      const [, to] = /^cd ([\w./@-]+)$/.exec(line.trim()) ?? [];
      if (to) folder = posix.join(folder, to);
      return to
        ? []
        : {
            ...step,
            script: line.trim(),
            folder: posix.normalize(folder).replace(/(?<=.)\/$/, ''),
          };
    });
}

function findUnresolved(
  { script, folder, env }: CiStep,
  { has }: ProjectFiles,
): string | undefined {
  const names = Array.from(script.matchAll(/\$\{?([A-Za-z_]\w*)/g), ([, name = '']) => name);
  const lacking = names.filter(
    (it) =>
      env[it] === undefined &&
      !ALWAYS_SET.test(it) &&
      !new RegExp(`\\b(${it}=|(for|read) ${it}\\b)`).test(script),
  );
  if (lacking.some((it) => /TOKEN|SECRET|PASSWORD|KEY/.test(it))) return OBSTACLES.secret;
  return lacking.length > 0 || script.includes('${{') || /^(\/|\.\.)/.test(folder) || !has(folder)
    ? OBSTACLES.expression
    : undefined;
}

/**
 * The program that a step needs and that is not installed. A package manager is never named, since no
 * check would be left. The run then says to install it.
 */
function findMissingProgram(
  { script, folder }: CiStep,
  files: ProjectFiles,
  isInstalled: (program: string) => boolean,
): string | undefined {
  const [words = []] = commandsIn(script);
  const recipes =
    words[0] === 'make'
      ? readScripts(words, folder, files).flatMap((it) => it.match(/(?<=^\t@?)[^-].*/gm) ?? [])
      : [];
  return [words, ...recipes.map((it) => it.split(' '))]
    .map((it) => nameIfMissing(it, isInstalled))
    .find(Boolean);
}

function nameIfMissing(
  [program = '', command = '']: string[],
  isInstalled: (program: string) => boolean,
): string | undefined {
  if (program === 'cargo')
    return /^(test|build|check|doc|run|fetch|tree|package|-.*|)$/.test(command) ||
      isInstalled(`cargo-${command}`)
      ? undefined
      : `cargo-${command}`;
  return !/^[a-z][\w.-]*$/.test(program) ||
    /^(set|cd|if|for|export|exit|test|npm|pnpm|yarn|go|uv|poetry|mvn|gradle|make)$/.test(program) ||
    isInstalled(program)
    ? undefined
    : program;
}

function toCommands(pieces: Piece[], isChained = false): Map<string, string> {
  return new Map(
    pieces.map(({ script, folder, env, source }) => {
      const isUsed = (name: string): boolean => new RegExp(`\\$\\{?${name}\\b`).test(script);
      const variables = Object.entries(env)
        .filter(
          ([name, value]) =>
            /^[A-Za-z_]\w*$/.test(name) &&
            value !== undefined &&
            (isUsed(name) || (value !== '' && !INCIDENTAL.test(name))),
        )
        .map(([name, value = '']) => `${name}=${shellJoin([value])}`);
      const body = NEEDS_BASH.test(script) ? shellJoin(['bash', '-ec', script]) : script;
      const isSimple = !/[$;&|\n!]/.test(body);
      const exports =
        variables.length === 0 ? [] : isSimple ? variables : ['export', ...variables, '&&'];
      const cd = folder === '.' ? [] : [shellJoin(['cd', folder]), '&&'];
      const command = [...cd, ...exports, body].join(' ');
      return [isChained && cd.length > 0 ? `(${command})` : command, source];
    }),
  );
}
