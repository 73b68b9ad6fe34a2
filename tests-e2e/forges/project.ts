import { execFile } from 'node:child_process';
import { once } from 'node:events';
import {
  createServer,
  request as forward,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import {
  type FileTree,
  gitProject,
  plainProject,
  type Script,
  type TempProject,
} from '@ci/testkit';
import { describe, onTestFinished } from 'vitest';
import { hasGitea, useGitea } from './gitea.js';
import { type FakeGitHub, fakeGitHub } from './github.js';
import type { Site } from './site.js';

/** What the network does to one request: answers it itself, or loses the forge's answer. */
type Fault = { status: number; headers?: Record<string, string> } | 'lose-answer' | undefined;

/** A project whose remote `origin` is a repository on a forge. */
export interface Hosted<Own extends Site = Site> {
  project: TempProject;
  site: Own;
  /** Is asked about each request, as in `POST /api/v1/repos/…`. */
  network: { fault?: (request: string) => Fault };
  /** Another clone, as CI makes one: shallow, and of the default branch alone. */
  clone(this: void, script?: Script): Promise<TempProject>;
  /** Someone else commits these files to a branch of the remote. */
  push(this: void, branch: string, files: FileTree): Promise<string>;
  /** Someone else changes a clone of a branch, and force-pushes it, or pushes it under another name. */
  rewrite(
    this: void,
    branch: string,
    change: (clone: TempProject) => void,
    as?: string,
  ): Promise<string>;
  /** Runs git in a new mirror of the remote. */
  onRemote(this: void, ...args: string[]): Promise<string>;
}

export type Host = (script: Script, files?: FileTree) => Promise<Hosted>;

export async function hostOnGitHubFake(...given: Parameters<Host>): Promise<Hosted<FakeGitHub>> {
  return hostOn(await fakeGitHub(), ...given);
}

/** Defines the same tests for a real Gitea and for the GitHub fake. */
export function onEachForge(
  define: (host: Host) => void,
  inGiteaOrganisation?: (host: Host) => void,
): void {
  describe.skipIf(!hasGitea)('on Gitea, if it is installed', () => {
    const createSite = useGitea();
    define(async (...given) => hostOn(await createSite(), ...given));
    inGiteaOrganisation?.(async (...given) =>
      hostOn(await createSite({ inOrganisation: true }), ...given),
    );
  });
  describe('on the GitHub fake', () => {
    define(hostOnGitHubFake);
  });
}

export async function hostOn<Own extends Site>(
  site: Own,
  script: Script,
  files: FileTree = {},
): Promise<Hosted<Own>> {
  const network: Hosted['network'] = {};
  const proxy = createServer((request, response) =>
    relay(request, response, site.port, network.fault?.(`${request.method} ${request.url}`)),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/${site.repo}.git`;
  const asOwner = `http://owner:${site.tokens.owner}@127.0.0.1:${site.port}/${site.repo}.git`;
  // The servers are in this process, so git must not block it.
  const git = async ({ root: cwd, env }: TempProject, ...args: string[]): Promise<string> =>
    (await promisify(execFile)('git', args, { cwd, env })).stdout.trim();
  const ready = (it: TempProject, turns: Script): TempProject => {
    it.script(turns);
    it.env.CLAUDE_ITERATE_FORGE_TOKEN = site.tokens.writer;
    return it;
  };

  const project = ready(gitProject({ answer: 'wrong\n', ...files }), script);
  project.git('remote', 'add', 'origin', url);
  await git(project, 'push', asOwner, 'main');
  const rewrite: Hosted['rewrite'] = async (branch, change, as = branch) => {
    const other = plainProject();
    await git(other, 'clone', '--branch', branch, asOwner, '.');
    change(other);
    await git(other, 'push', '--force-with-lease', 'origin', `HEAD:refs/heads/${as}`);
    return other.git('rev-parse', 'HEAD');
  };
  return {
    project,
    site,
    network,
    async clone(turns = script) {
      const clone = ready(plainProject(), turns);
      await git(clone, 'clone', '--depth=1', url, '.');
      return clone;
    },
    rewrite,
    push: (branch, changes) =>
      rewrite(branch, (other) => {
        other.write(changes);
        other.git('add', '--all');
        other.git('commit', '--message=By someone else');
      }),
    async onRemote(...args) {
      const mirror = plainProject();
      await git(mirror, 'clone', '--mirror', asOwner, '.');
      return mirror.git(...args);
    },
  };
}

function relay(
  request: IncomingMessage,
  response: ServerResponse,
  port: number,
  fault: Fault,
): void {
  if (typeof fault === 'object') return void response.writeHead(fault.status, fault.headers).end();
  const { method, url: path, headers } = request;
  const onward = forward({ host: '127.0.0.1', port, method, path, headers }, (answer) => {
    if (fault) response.destroy();
    else answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers));
  });
  request.pipe(onward.on('error', () => response.destroy()));
}
