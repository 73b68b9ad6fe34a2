import { secretsIn } from '@ci/files/internal';
import type { Checkpoints, Span } from '@ci/sandbox/internal';

const MOST_BYTES = 8 * 1024 * 1024;

/** Those of the changed files whose diff holds one of the environment's secrets, or was too long to search. */
export async function findSecretFiles(
  checkpoints: Checkpoints,
  span: Span,
  { files, env }: { files: string[]; env: NodeJS.ProcessEnv },
): Promise<string[] | undefined> {
  const secrets = secretsIn(env).flatMap((it) => it.split('\n')[0] || []);
  if (secrets.length === 0 || files.length === 0) return undefined;
  const { text, cut } = await checkpoints.patch(span, MOST_BYTES);
  const diffs = text.split(/^diff --git /m).slice(1, cut ? -1 : undefined);
  const isClean = (diff: string): boolean => !secrets.some((it) => diff.includes(it));
  if (!cut && diffs.every(isClean)) return undefined;
  const headers = new Set(diffs.filter(isClean).map((it) => it.slice(0, it.indexOf('\n'))));
  for (const diff of diffs.filter((it) => !isClean(it)))
    headers.delete(diff.slice(0, diff.indexOf('\n')));
  return files.filter((path) => !headers.has(`a/${path} b/${path}`));
}
