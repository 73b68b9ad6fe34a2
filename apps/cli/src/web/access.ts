import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { PRIVATE, readText, writeAtomic } from '@ci/files';
import { type Project } from '@ci/workspace';
import { hideWorkspacesFromGit } from '@ci/workspace/internal';

export const HOST = '127.0.0.1';
const MOST_PORTS = 8;

/** A dashboard that starts again on the same port keeps its token, so that an open page finds its way back. */
export function tokenFor(project: Project, port: number): string {
  const path = join(project.workspacesDir, '.dashboard-tokens');
  const lines = readText(path)?.match(/^\d+ [\w-]{43}$/gm) ?? [];
  const own =
    lines.find((line) => line.startsWith(`${port} `)) ??
    `${port} ${randomBytes(32).toString('base64url')}`;
  const kept = [own, ...lines.filter((line) => line !== own)].slice(0, MOST_PORTS);
  try {
    hideWorkspacesFromGit(project);
    writeAtomic(path, kept.join('\n'), PRIVATE);
  } catch {
    // A project that cannot be written can still be looked at.
  }
  return own.slice(own.indexOf(' ') + 1);
}

/** Why a request is refused, if it is. The Host keeps out a name that was rebound to us, and the Origin another site's page. */
export function findRefusal(
  { headers: { host, origin } }: IncomingMessage,
  url: URL,
  { port, token }: { port: number; token: string },
): string | undefined {
  if (host !== `${HOST}:${port}` && host !== `localhost:${port}`)
    return `Use the address ${HOST}:${port}.`;
  if (origin !== undefined && origin !== `http://${host}`)
    return 'Other sites may not use the dashboard.';
  const [given, wanted] = [Buffer.from(url.searchParams.get('token') ?? ''), Buffer.from(token)];
  if (given.length === wanted.length && timingSafeEqual(given, wanted)) return undefined;
  return 'The token is missing or wrong. Open the whole address that "claude-iterate dashboard" printed.';
}
