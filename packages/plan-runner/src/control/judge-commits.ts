import { randomUUID } from 'node:crypto';
import { divide, findConcerns, gatherEvidence } from '@ci/evidence';
import { printable } from '@ci/files';
import {
  gitIn,
  listIgnoredIn,
  listSubmodules,
  listUncommitted,
  openRepository,
  type Repository,
  TreePair,
} from '@ci/git/internal';
import { findSandboxProblem } from '@ci/sandbox/internal';
import {
  type CheckResult,
  type Concern,
  type Evidence,
  type EvidenceLevel,
  IterateError,
  listSome,
  type RunOptions,
  toMs,
} from '@ci/schema';
import type { RunValues } from '@ci/schema/internal';
import { levelOf } from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import { secretsOfProject } from '@ci/workspace/internal';
import { detect } from '../detect/detect.js';
import { newMark } from '../integrate/leftovers.js';
import { asList, withTimeLimit } from '../model/check.js';
import { Gate } from '../model/gate.js';
import type { Host } from '../model/host.js';
import { invalidOption } from '../model/invalid-option.js';
import { withoutOwnSecrets } from '../model/own-secrets.js';
import { matcherOfAny } from '../model/path-patterns.js';
import { withLab } from '../model/place.js';
import { sandboxOf } from '../model/settings.js';
import { Slots } from '../model/slots.js';
import { TimeAccount } from '../model/time-account.js';
import { type BranchPlaces, openBranchPlaces } from '../places/branch-places.js';
import { openCheckoutLab } from '../places/checkout-lab.js';
import { hideGitCredentials, openSandbox } from '../places/open-sandbox.js';
import { Shell } from '../places/shell.js';
import { normalizePattern } from '../protection/protected-files.js';
import { toOptions } from '../sources/auto.js';
import { mergeSettings, refuseInvalidOptions } from '../sources/merge-settings.js';
import { valuesOf } from '../sources/resolve-start.js';
import { findBase } from './find-base.js';

/** Which commits to judge, and with what. Options that are not given come from the config. */
export interface CommitsRequest extends Pick<Host, 'env' | 'signal' | 'onNotice'> {
  project: Project;
  /** The branch or commit that the work began from. By default it is the repository's main branch. */
  base?: string;
  options?: Pick<
    RunOptions,
    | 'auto'
    | 'checks'
    | 'setup'
    | 'tests'
    | 'mutants'
    | 'checkJobs'
    | 'checkRetries'
    | 'timeout'
    | 'sandbox'
  >;
  /** Called as each check ends on HEAD itself. */
  onCheck?: (result: CheckResult) => void;
}

/** What the checks say of some commits. */
export interface CommitsEvidence extends Omit<Evidence, 'hasChangedTests'> {
  /** `tested` or `none`, since there is no reviewer. */
  level: EvidenceLevel;
  /** The commit that HEAD was compared with. */
  base: string;
  /** How the checks ended on HEAD. Unless they all passed, nothing else was run. */
  checks: CheckResult[];
}

/** The key under which the user's own dependency folders are offered to the checkouts. */
const OWN = 'own';

/**
 * Asks whether the checks see the commits from a base to HEAD. It needs no agent, and runs the checks
 * only in checkouts of its own.
 * @throws IterateError if there is no check or nothing to judge, or if it is stopped.
 */
export async function judgeCommits(request: CommitsRequest): Promise<CommitsEvidence> {
  const { project, onNotice = (): void => undefined } = request;
  const env = withoutOwnSecrets(request.env);
  const values = await resolveValues(request);
  const repository = await openRepository(project.root, env, 'Judging commits');
  const base = await findBase(repository, request.base);
  const problem = values.sandbox && (await findSandboxProblem(env));
  if (problem) throw problem;
  const uncommitted = await listUncommitted(repository);
  if (uncommitted.length > 0)
    onNotice(`Only commits are judged, and not your changes to ${listSome(uncommitted, 3)}`);

  const secrets = secretsOfProject(project, request.env);
  const clean = (text: string): string => secrets.redact(printable(text));
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, request.signal ?? controller.signal]);
  const { setup, checkJobs = 1 } = values;
  const confinement = sandboxOf(values);
  const sandbox = confinement && openSandbox(project, confinement, { env });
  const slots = new Slots(project, env);
  const shell = new Shell({
    env,
    checkJobs,
    clean,
    sandbox,
    mark: newMark(),
    slots,
    time: new TimeAccount(),
    signal,
    secrets,
    onNotice,
    onHiddenOutput() {},
  });
  const places = openBranchPlaces({
    job: {
      project,
      workspace: { name: 'evidence', path: randomUUID() },
      settings: { setup: setup.trim(), parallel: 1, checkJobs },
    },
    log: { record() {}, warn: onNotice, notice() {} },
    shell,
    gate: new Gate(secrets, []),
    repository: await hideGitCredentials(repository, sandbox),
    id: 'evidence',
    kept: [],
    tip: () => base.commit,
    signal,
  });
  try {
    const found = await judge(
      { ...request, signal },
      { values, repository, base: base.commit, places },
    );
    if (!found)
      throw new IterateError('INTERRUPTED', 'It was stopped before it finished', {
        hint: 'Nothing was changed.',
      });
    return JSON.parse(JSON.stringify(found), (_key, it: unknown) =>
      typeof it === 'string' ? clean(it) : it,
    ) as CommitsEvidence;
  } finally {
    await shell.drain(onNotice);
    controller.abort();
    await Promise.all([places.close(), sandbox?.close()]);
    slots.close();
  }
}

interface Parts {
  values: RunValues;
  repository: Repository;
  base: string;
  places: BranchPlaces;
}

async function judge(
  { project, signal, onCheck }: CommitsRequest & { signal: AbortSignal },
  { values, repository, base, places: { prover, dependencies } }: Parts,
): Promise<CommitsEvidence | undefined> {
  const { top, prefix, env, commonDir } = repository;
  const git = gitIn(top, env);
  const describe = ['log', '-1', '--no-show-signature', '--format=%T%n%B', repository.head];
  const [tree = '', ...message] = (await git(describe)).toString().split('\n');
  const trees = new TreePair({ git, scratchDir: commonDir, prefix }, { from: base, to: tree });
  const change = {
    changed: await trees.listChanged(),
    before: (path: string) => trees.read('old', path),
    after: (path: string) => trees.read('new', path),
  };
  const isTest = matcherOfAny(values.tests.map((it) => normalizePattern(it, project.root)));
  const commands = [...new Set(values.checks)];
  const division = await divide(change, { checks: commands, isTest });

  const checkout = { path: top, listSubmodules: () => listSubmodules({ top, git, env }) };
  await dependencies?.offer(OWN, checkout, await listIgnoredIn({ top, git }));
  const shared = {
    step: 'evidence',
    attempt: 1,
    retries: values.checkRetries,
    timeoutMs: toMs(values.timeout),
  };
  const checks = asList(
    commands.map((command) => ({
      ...shared,
      command,
      env: { CLAUDE_ITERATE_PROJECT: project.root },
    })),
  );
  const proof = await prover.prove(
    { tree, message: message.join('\n'), checks, installers: [OWN] },
    { signal, listener: { started() {}, finished: (_check, result) => onCheck?.(result) } },
  );
  if (!proof) return undefined;
  const results = proof.checked.map(({ result }) => result);
  const concerns: Concern[] = findConcerns(division);
  if (!proof.passed)
    return { level: 'none', concerns, mutants: [], seenBy: [], base, checks: results };

  const lab = openCheckoutLab({
    prover,
    trees,
    checks: checks.map((it) => withTimeLimit(it, results)),
    proven: commands,
    signal,
    prepare: async () => ({ installers: [OWN] }),
  });
  const evidence = await withLab(lab, (run) =>
    gatherEvidence({ division, checks: commands, mutants: values.mutants, run }),
  );
  if (!evidence) return undefined;
  const { mutants, seenBy, doubt } = evidence;
  concerns.push(...evidence.concerns);
  return {
    // No reviewer is there to settle a doubt.
    level: levelOf(doubt ? undefined : evidence, false),
    concerns,
    mutants,
    seenBy,
    doubt,
    base,
    checks: results,
  };
}

async function resolveValues({ project, options = {} }: CommitsRequest): Promise<RunValues> {
  refuseInvalidOptions(options);
  const merge = (detected: RunOptions): RunValues =>
    valuesOf(mergeSettings('goal', { project, ofWorkspace: {}, options, detected })) as RunValues;
  const given = merge({});
  const values = given.auto ? merge(toOptions(await detect({ project }))) : given;
  if (values.checks.length > 0) return values;
  throw invalidOption(
    'There is no check to judge the commits with',
    given.auto
      ? 'None was detected, so give one with --check.'
      : 'Add --auto, or give one with --check.',
  );
}
