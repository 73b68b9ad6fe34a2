import type { Redact } from '@ci/files';
import { kindOfSecretFile } from '@ci/files/internal';
import type { FileDiff } from '../model.js';

/**
 * Masks the secrets in a file's patch, line by line. A key file is withheld whole. So is an env file with a value
 * that is long enough to be a secret, since no rule knows them all.
 */
export function maskPatch(
  { path, from = path, patch }: FileDiff,
  redact: Redact,
): Partial<Pick<FileDiff, 'patch' | 'omitted' | 'hasMaskedChange'>> {
  const kinds = [path, from].map(kindOfSecretFile);
  if (patch && kinds.includes('key')) return { omitted: 'secret' };
  if (kinds.includes('env') && /=[ \t]*\S.{7}/.test(patch.replace(/^@@.*/gm, '')))
    return { omitted: 'secret' };
  const plain = patch.replace(/\n[ +-]/g, '\n');
  const masked = redact(plain);
  if (masked === plain) return {};

  const lines = patch.split('\n');
  const shown = masked
    .split('\n')
    .map((line, at) => (/^[ +-]/.exec(lines[at] ?? '')?.[0] ?? '') + line);
  const removed = new Map(shown.map((line, at) => [line, lines[at]?.slice(1)]));
  const hidesChange = (line: string, at: number): boolean =>
    line.startsWith('+') &&
    (removed.get(`-${line.slice(1)}`) ?? lines[at]?.slice(1)) !== lines[at]?.slice(1);
  return { patch: shown.join('\n'), hasMaskedChange: shown.some(hidesChange) || undefined };
}
