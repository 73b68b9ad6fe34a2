import { posix } from 'node:path';
import { isRecord, mergeConfig } from '@ci/schema';
import type { ProjectFiles } from '../project-files.js';
import { holds } from './expressions.js';
import type { CiJob, Mapping } from './job.js';
import { listOf, mapOf, OBSTACLES, textOf } from './job.js';
import { readYaml } from './read-yaml.js';

const FILE = '.gitlab-ci.yml';
const KEYWORDS =
  /^(\..*|default|include|stages|variables|workflow|image|services|cache|before_script|after_script|spec)$/;
const STAGES = ['build', 'test', 'deploy'];
const MAX_EXTENDS_DEPTH = 5;

/** A merge request's commits are tested in a pipeline of its own, or in that of its branch. */
const TOPIC = { CI_DEFAULT_BRANCH: 'main', CI_COMMIT_REF_NAME: 'topic' };
const PIPELINES: Record<string, string>[] = [
  {
    ...TOPIC,
    CI_PIPELINE_SOURCE: 'merge_request_event',
    CI_MERGE_REQUEST_ID: '1',
    CI_MERGE_REQUEST_IID: '1',
  },
  { ...TOPIC, CI_PIPELINE_SOURCE: 'push', CI_COMMIT_BRANCH: 'topic' },
];

/** The jobs of GitLab CI that run for a merge request, in the order of their stages. */
export function readGitLabJobs(files: ProjectFiles): CiJob[] {
  const config = readWithIncludes(files, FILE, 0);
  const stages = ['.pre', ...listOf(config.stages ?? STAGES), '.post'];
  const { services, before_script } = config;
  const stageOf = ({ stage = 'test' }: Mapping): number => stages.indexOf(stage);
  return Object.keys(config)
    .filter((name) => !KEYWORDS.test(name))
    .map(
      (name): Mapping => ({
        services,
        before_script,
        ...mapOf(config.default),
        name,
        ...withParents(config, name, 0),
      }),
    )
    .filter(runsForMergeRequest)
    .sort((a, b) => stageOf(a) - stageOf(b))
    .map((job) => {
      const variables = Object.entries({ ...mapOf(config.variables), ...mapOf(job.variables) }).map(
        ([name, it]) => {
          const value = textOf(mapOf(it).value ?? it);
          return [name, value.includes('$') ? undefined : value] as const;
        },
      );
      const env = Object.fromEntries(variables);
      const scripts = linesOf(config, [job.before_script, job.script], 0);
      // The lines of a job share one shell, so a change of folder lasts.
      let folder = '.';
      const steps = scripts.flatMap((script) => {
        const [, to] = /^cd ([\w./-]+)$/.exec(script) ?? [];
        if (to) folder = posix.join(folder, to);
        return to ? [] : { script, folder, env };
      });
      return { file: FILE, steps, obstacle: findObstacle(job) };
    });
}

function readWithIncludes(files: ProjectFiles, path: string, depth: number): Mapping {
  const own = readYaml(files, path);
  const paths = listOf(depth < 3 ? own.include : [])
    .map((it) => textOf(mapOf(it).local ?? it).replace(/^\//, ''))
    .filter((it) => /^(?!.*(\.\.|:)).+/.test(it));
  const included = (paths.length > 0 ? files.glob(paths) : []).map((it) =>
    readWithIncludes(files, it, depth + 1),
  );
  return mergeConfig<object>({}, ...included, own) as Mapping;
}

function withParents(config: Mapping, name: string, depth: number): Mapping {
  const job = mapOf(config[name]);
  const parents = listOf(depth < MAX_EXTENDS_DEPTH ? job.extends : [])
    .slice(0, 5)
    .map((it) => withParents(config, textOf(it), depth + 1));
  return mergeConfig<object>({}, ...parents, job) as Mapping;
}

function linesOf(config: Mapping, script: unknown, depth: number): string[] {
  return listOf(script).flatMap((it) => {
    const path = listOf(mapOf(it).reference).map(textOf);
    if (path.length === 0) return textOf(it) || [];
    return depth < 3
      ? linesOf(
          config,
          path.reduce<unknown>((value, key) => mapOf(value)[key], config),
          depth + 1,
        )
      : [];
  });
}

function runsForMergeRequest({ rules, only, except, when }: Mapping): boolean {
  const isAutomatic = (it: unknown): boolean =>
    !['manual', 'never', 'on_failure'].includes(textOf(it));
  if (rules)
    return PIPELINES.some((env) => {
      const rule = listOf(rules)
        .map(mapOf)
        .find((it) => holds(toExpression(textOf(it.if), env), { env }));
      return rule !== undefined && isAutomatic(rule.when ?? when);
    });
  const refsOf = (filter: unknown): unknown[] => listOf(isRecord(filter) ? filter.refs : filter);
  const refs = refsOf(only).length > 0 ? refsOf(only) : ['branches'];
  return (
    isAutomatic(when) &&
    ['merge_requests', 'branches', 'pushes'].some(
      (it) => refs.includes(it) && !refsOf(except).includes(it),
    )
  );
}

/** A rule's condition in the language of GitHub's. No pattern is taken to match the made-up branch. */
function toExpression(condition: string, env: Record<string, string>): string {
  return condition
    .replace(/\$\w+ *([=!])~ *(?:\/(?:\\.|[^/])*\/\w*|\$\w+)/g, (_, sign) => String(sign === '!'))
    .replaceAll('"', "'")
    .replace(/\$\{?(\w+)\}?/g, (_, name: string) => (name in env ? `env.${name}` : 'null'));
}

function findObstacle(job: Mapping): string | undefined {
  if (
    job.environment ??
    job.release ??
    /^(pages|deploy|release|publish)/.exec(textOf(job.stage ?? job.name))
  )
    return OBSTACLES.publishes;
  if (listOf(job.services).length > 0) return OBSTACLES.service;
  if (job.secrets ?? job.id_tokens) return OBSTACLES.secret;
  if (job.allow_failure === true) return OBSTACLES.optional;
  return /windows|macos/i.test(listOf(job.tags).map(textOf).join())
    ? OBSTACLES.platform
    : undefined;
}
