import { openRepository, type Repository } from '@ci/git/internal';
import { mergeConfig, type RunOptions, toMs } from '@ci/schema';
import type { Project } from '@ci/workspace';
import pLimit, { type LimitFunction } from 'p-limit';
import { Api } from '../api/api.js';
import { gitea } from '../api/gitea.js';
import { github } from '../api/github.js';
import { type RetryPolicy, withRetries } from '../api/retry.js';
import type { Access, Forge } from '../forge.js';
import { apiUrlOf, locate } from './locate.js';
import { Remote } from './remote.js';
import { readRemoteUrl } from './remote-url.js';
import { findToken, withOnlyToken } from './token.js';

/** A project, and what is needed to connect to its forge. */
export interface ForgeRequest {
  project: Project;
  /** The environment, which holds the forge's token. */
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Receives the messages that belong to no run, such as a wait for the forge. */
  onNotice?(this: void, message: string): void;
}

/** A forge whose token has been checked. */
export interface Connection extends Access {
  forge: Forge;
  remote: Remote;
  repository: Repository;
  /** The environment to give to runs. See {@link withOnlyToken}. */
  env: NodeJS.ProcessEnv;
  /** The repository as `OWNER/NAME`. */
  repo: string;
  /** The logins whose comments count although they have no write access. */
  trust: string[];
  /** Tells the user something, unless it has been said before. */
  noticeOnce(this: void, message: string): void;
  /** Runs changes to our comments one after another, since each reads a comment and writes it back. */
  inTurn: LimitFunction;
  /** Whether that user has write access, and so may instruct the agent. */
  isTrusted(this: void, user: string): Promise<boolean>;
  /** Whether a comment by that user can be one of ours. */
  mayBeUs(this: void, user: string): Promise<boolean>;
}

/** The bounds on the first pause before a retry. */
const FIRST_PAUSE_MS = { least: 200, most: 1000 };
/** If `maxWait` is shorter than this, waits are not announced. */
const NOTICEABLE_WAIT_MS = 1000;
/** GitHub asks for this much time between writes. */
const WRITE_GAP_MS = 1000;
/** How long a user's write access is cached. A user who loses it is trusted for at most this long. */
const TRUST_MS = 5 * 60_000;
/** The accounts that appear as the author of what a workflow's own token writes. */
const ACTIONS_USERS = ['github-actions[bot]', 'gitea-actions'];

/**
 * The forge of a project's remote, as the config's `forge` describes it.
 * @throws IterateError if there is none, or its token is missing or lacks a right.
 */
export async function openForge(request: ForgeRequest): Promise<Forge> {
  return (await connect(request)).forge;
}

export async function connect(
  { project, env: given, signal, onNotice }: ForgeRequest,
  options: Pick<RunOptions, 'retryDelay' | 'maxWait'> = {},
): Promise<Connection> {
  const config = mergeConfig(project.config, options);
  const name = config.forge?.remote ?? 'origin';
  const url = await readRemoteUrl(await openRepository(project.root, given), name);
  const retryPolicy: RetryPolicy = {
    pauseMs: Math.min(Math.max(toMs(config.retryDelay), FIRST_PAUSE_MS.least), FIRST_PAUSE_MS.most),
    maxWaitMs: toMs(config.maxWait),
    signal,
    onWait: toMs(config.maxWait) >= NOTICEABLE_WAIT_MS ? onNotice : undefined,
  };
  const location = await withRetries(retryPolicy, () => locate({ name, url }, config.forge));
  const token = await findToken({ ...location, isNamed: config.forge?.type !== undefined }, given);
  const isGitHub = location.type === 'github';
  const api = new Api({
    baseUrl: apiUrlOf(location),
    repo: location.repo,
    token,
    retryPolicy,
    writeGapMs: isGitHub ? WRITE_GAP_MS : 0,
  });
  const noticed = new Set<string>();
  function noticeOnce(message: string): void {
    if (!noticed.has(message)) onNotice?.(message);
    noticed.add(message);
  }
  const forge = isGitHub ? github(api, noticeOnce) : gitea(api);
  const access = await forge.checkAccess();
  const { user } = access;

  const env = withOnlyToken(given, token);
  const repository = await openRepository(project.root, {
    ...env,
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  });
  const known = new Map<string, { until: number; canWrite: boolean }>();
  async function isTrusted(name: string): Promise<boolean> {
    const { until = 0, canWrite = false } = known.get(name) ?? {};
    if (name === '' || Date.now() < until) return canWrite;
    known.set(name, { until: Date.now() + TRUST_MS, canWrite: await forge.canWrite(name) });
    return isTrusted(name);
  }
  return {
    forge,
    remote: new Remote(repository, name, { url: location.url, retryPolicy }),
    repository,
    env,
    ...access,
    repo: api.options.repo,
    trust: config.forge?.trust ?? [],
    noticeOnce,
    inTurn: pLimit(1),
    isTrusted,
    // If an App's name is unknown, any bot may be us. Only an App that an owner has installed can comment.
    mayBeUs: async (it) =>
      it === user || ACTIONS_USERS.includes(it) || (!user && it.endsWith('[bot]')) || isTrusted(it),
  };
}
