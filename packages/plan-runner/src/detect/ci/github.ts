import { isRecord } from '@ci/schema';
import type { ProjectFiles } from '../project-files.js';
import type { Contexts } from './expressions.js';
import { fillIn, holds } from './expressions.js';
import type { CiJob, CiStep, Mapping } from './job.js';
import { listOf, mapOf, OBSTACLES, textOf } from './job.js';
import { readYaml } from './read-yaml.js';

/** Where a step stands: what its expressions can see, and what it inherits. */
interface Scope {
  files: ProjectFiles;
  contexts: Contexts;
  folder: unknown;
  depth: number;
}

const ON_PULL_REQUEST = {
  github: { event_name: 'pull_request', ref: 'refs/pull/1/merge', workspace: '.' },
  runner: { os: 'Linux' },
};
const MAX_COMBINATIONS = 64;
const MAX_VARIANTS = 6;
const MAX_DEPTH = 3;
/** Steps work without these, which only serve caches, reports and rate limits. */
const OPTIONAL_SECRET = /^(GITHUB_TOKEN|TURBO_|NX_|CODECOV_|COVERALLS_|DEVELOCITY_|GRADLE_)/;
const COMMITS = /autofix|auto-commit|add-and-commit|create-pull-request/;
const OTHER_TOOLCHAIN = /(toolchain[@":]+|rust-toolchain@)(nightly|beta|miri)|"targets?":/;

/** The jobs of the GitHub Actions workflows that run on pull requests. The workflow that is named as the main one comes first. */
export function readGitHubJobs(files: ProjectFiles): CiJob[] {
  const isMain = (file: string): number => Number(/\/(ci|tests?|main|build)\.ya?ml$/i.test(file));
  return files
    .glob(['.github/workflows/*.{yml,yaml}'])
    .sort((a, b) => isMain(b) - isMain(a))
    .flatMap((file) => {
      const workflow = readYaml(files, file);
      const trigger = findTrigger(workflow.on);
      const jobs = trigger
        ? readJobs(file, { files, contexts: ON_PULL_REQUEST, folder: '.', depth: 0 })
        : [];
      return jobs.map((job) => ({ ...job, isConditional: trigger?.paths !== undefined }));
    });
}

/** The filters of the event by which a workflow runs on a pull request's commits, if it does. */
function findTrigger(on: unknown): Mapping | undefined {
  const events = isRecord(on) ? on : Object.fromEntries(listOf(on).map((it) => [textOf(it), {}]));
  const [pull, push] = [mapOf(events.pull_request), mapOf(events.push)];
  if ('pull_request' in events && (!pull.types || listOf(pull.types).includes('synchronize')))
    return pull;
  const isForAllBranches = push.branches
    ? listOf(push.branches).some((it) => it === '**' || it === '*')
    : !push.tags;
  return 'push' in events && isForAllBranches ? push : undefined;
}

function readJobs(file: string, outer: Scope): CiJob[] {
  const workflow = readYaml(outer.files, file);
  const defaults = mapOf(mapOf(workflow.on).workflow_call).inputs;
  const contexts = {
    ...outer.contexts,
    inputs: { ...defaultsOf(defaults), ...mapOf(outer.contexts.inputs) },
  };
  return Object.values(mapOf(workflow.jobs))
    .map(mapOf)
    .flatMap((job): CiJob[] => {
      const folder = folderOf(job) ?? folderOf(workflow) ?? '.';
      const all = combinationsOf(mapOf(job.strategy).matrix)
        .map((matrix) =>
          withEnv(
            withEnv({ ...outer, folder, contexts: { ...contexts, matrix } }, workflow.env),
            job.env,
          ),
        )
        .filter((scope) => holds(textOf(job.if), scope.contexts));
      const scopes = all.filter(
        (it) =>
          !/windows|macos/i.test(fillIn(JSON.stringify(job['runs-on'] ?? ''), it.contexts) ?? ''),
      );
      const [first] = [...scopes, ...all];
      if (!first) return [];
      const called = localPathOf(job, first);
      if (called) return readJobs(called, within(first, job));
      const steps = listOf(job.steps)
        .map(mapOf)
        .flatMap((step) =>
          mergeVariants((scopes.length > 0 ? scopes : [first]).map((it) => readStep(step, it))),
        );
      return [
        {
          file,
          steps,
          obstacle: scopes.length > 0 ? findObstacle(job, first) : OBSTACLES.platform,
        },
      ];
    });
}

function findObstacle(job: Mapping, { contexts }: Scope): string | undefined {
  const actions = listOf(job.steps)
    .map(mapOf)
    .map((it) => JSON.stringify([it.uses, it.with]))
    .join();
  if (job.environment) return OBSTACLES.publishes;
  if (job.services) return OBSTACLES.service;
  if (needsSecret(job.env)) return OBSTACLES.secret;
  if (fillIn(textOf(job['continue-on-error']), contexts) === 'true') return OBSTACLES.optional;
  if (COMMITS.test(actions)) return OBSTACLES.rewrites;
  return OTHER_TOOLCHAIN.test(actions) ? OBSTACLES.platform : undefined;
}

function readStep(step: Mapping, outer: Scope): CiStep[] {
  if (!holds(textOf(step.if), outer.contexts)) return [];
  const scope = withEnv(outer, step.env);
  const { contexts, files } = scope;
  const action = localPathOf(step, scope);
  if (action) {
    const { inputs, runs } = {
      ...readYaml(files, `${action}/action.yaml`),
      ...readYaml(files, `${action}/action.yml`),
    };
    const inner = within({ ...scope, folder: '.' }, step, inputs);
    return listOf(mapOf(runs).steps).flatMap((it) => readStep(mapOf(it), inner));
  }
  const written = textOf(step.run);
  if (!written) return [];
  const [script, folder] = [written, textOf(step['working-directory'] ?? scope.folder)].map((it) =>
    fillIn(it, contexts),
  );
  const obstacle =
    needsSecret(step.env) || /\$\{\{.*\bsecrets\b/.test(written)
      ? OBSTACLES.secret
      : script === undefined || folder === undefined
        ? OBSTACLES.expression
        : step['continue-on-error'] === true
          ? OBSTACLES.optional
          : /^(bash|sh|$)/.test(textOf(step.shell))
            ? undefined
            : OBSTACLES.unknown;
  return [
    {
      script: script ?? written,
      folder: folder ?? '.',
      env: contexts.env as CiStep['env'],
      obstacle,
    },
  ];
}

/** One step as all combinations of a matrix have it. A matrix of tasks gives each task, and one of versions or shards gives none. */
function mergeVariants(variants: CiStep[][]): CiStep[] {
  const all = variants.flat();
  const distinct = [...new Map(all.map((it) => [`${it.folder} ${it.script}`, it])).values()];
  const isVersioned =
    new Set(distinct.map(({ script }) => script.replace(/\D+/g, ' ').trim())).size > 1;
  const [first = []] = variants.filter((it) => it.length > 0);
  const varies =
    distinct.length > first.length &&
    (isVersioned || distinct.length > first.length * MAX_VARIANTS);
  return (varies ? first : distinct).map((step) => {
    const twins = all.filter(({ script }) => script === step.script);
    const env = Object.entries(step.env).map(
      ([name, value]) =>
        [name, twins.every((it) => it.env[name] === value) ? value : undefined] as const,
    );
    const isConstant = twins.length === variants.length;
    return {
      ...step,
      env: Object.fromEntries(env),
      obstacle: step.obstacle ?? (varies && !isConstant ? OBSTACLES.matrix : undefined),
    };
  });
}

/** A matrix's combinations. One that is computed has a single combination, in which nothing is known. */
function combinationsOf(matrix: unknown): (Mapping | undefined)[] {
  const { include = [], exclude: _exclude, ...axes } = mapOf(matrix);
  if (typeof matrix === 'string' || ![include, ...Object.values(axes)].every(Array.isArray))
    return [undefined];
  const product = Object.entries(axes).reduce<Mapping[]>(
    (sofar, [key, values]) =>
      sofar
        .flatMap((it) => (values as unknown[]).map((value) => ({ ...it, [key]: value })))
        .slice(0, MAX_COMBINATIONS),
    [{}],
  );
  const added = listOf(include).map(mapOf);
  const fits = (extra: Mapping, it: Mapping): boolean =>
    Object.keys(axes).length > 0 &&
    Object.keys(axes).every((key) => !(key in extra) || extra[key] === it[key]);
  const widened = product.map(
    (it) => Object.assign({}, it, ...added.filter((extra) => fits(extra, it))) as Mapping,
  );
  const alone = added.filter((extra) => !product.some((it) => fits(extra, it)));
  return [...(Object.keys(axes).length === 0 && alone.length > 0 ? [] : widened), ...alone];
}

function withEnv(scope: Scope, env: unknown): Scope {
  const { contexts } = scope;
  return {
    ...scope,
    contexts: { ...contexts, env: { ...mapOf(contexts.env), ...fillAll(env, contexts) } },
  };
}

/** The scope within a local action or workflow that a step or a job uses. */
function within(scope: Scope, caller: Mapping, declared?: unknown): Scope {
  const inputs = { ...defaultsOf(declared), ...fillAll(caller.with, scope.contexts) };
  return { ...scope, depth: scope.depth + 1, contexts: { ...scope.contexts, inputs } };
}

function fillAll(values: unknown, contexts: Contexts): Mapping {
  return Object.fromEntries(
    Object.entries(mapOf(values)).map(([name, it]) => [
      name,
      typeof it === 'string' ? fillIn(it, contexts) : textOf(it),
    ]),
  );
}

function defaultsOf(inputs: unknown): Mapping {
  return Object.fromEntries(
    Object.entries(mapOf(inputs)).map(([name, it]) => [name, mapOf(it).default ?? '']),
  );
}

function localPathOf({ uses }: Mapping, { depth }: Scope): string | undefined {
  return depth < MAX_DEPTH && /^\.\/(?!.*\.\.)/.test(textOf(uses))
    ? textOf(uses).slice(2)
    : undefined;
}

function folderOf({ defaults }: Mapping): unknown {
  return mapOf(mapOf(defaults).run)['working-directory'];
}

function needsSecret(env: unknown): boolean {
  return Object.entries(mapOf(env)).some(
    ([name, it]) => /\bsecrets[.[]/.test(textOf(it)) && !OPTIONAL_SECRET.test(name),
  );
}
