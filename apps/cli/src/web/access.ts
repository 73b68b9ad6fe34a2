import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { PRIVATE, readText, writeAtomic } from '@ci/files';
import { type Project } from '@ci/workspace';
import { hideWorkspaces } from '@ci/workspace/internal';

export const HOST = '127.0.0.1';
const MAX_PORTS = 8;

/**
 * A dashboard that restarts on the same port keeps its token, so that an open page can reconnect.
 */
export function tokenFor(project: Project, port: number): string {
  const path = join(project.workspacesDir, '.dashboard-tokens');
  const lines = readText(path)?.match(/^\d+ [\w-]{43}$/gm) ?? [];
  const own =
    lines.find((line) => line.startsWith(`${port} `)) ??
    `${port} ${randomBytes(32).toString('base64url')}`;
  const kept = [own, ...lines.filter((line) => line !== own)].slice(0, MAX_PORTS);
  try {
    hideWorkspaces(project);
    writeAtomic(path, kept.join('\n'), PRIVATE);
  } catch {
    // The dashboard must also work in a read-only project. The token is then not saved.
  }
  return own.slice(own.indexOf(' ') + 1);
}

/**
 * Returns the reason to refuse a request, if there is one. The Host check prevents DNS rebinding,
 * and the Origin check keeps out the pages of other sites.
 */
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
