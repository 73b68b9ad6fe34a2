import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Change } from '@ci/evidence';
import { PRIVATE, realPath, statIfPresent, writeAtomic } from '@ci/files';
import { type Delivery, mountOf, sourceOf } from '@ci/sandbox/internal';
import { formatPatch, structuredPatch } from 'diff';
import type { PipelineStep } from './compile-steps.js';

const MAX_COMPARED_BYTES = 512 * 1024;
const MAX_EDITS = 2000;
const MAX_SAVED_FILES = 200;
const MAX_SAVED_BYTES = 120_000;

/**
 * Saves an attempt's changes, up to a size limit, as a patch in the workspace. The step folder may
 * be removed later.
 */
export function saveAttemptPatch(
  step: PipelineStep,
  attempt: number,
  files: string[],
  clean: (text: string) => string,
): void {
  let patch = '';
  for (const path of files.slice(0, MAX_SAVED_FILES))
    if (patch.length <= MAX_SAVED_BYTES) patch += patchOf(step, path);
  const file = join(step.folder, `attempt-${attempt}.diff`);
  writeAtomic(file, clean(patch), PRIVATE, { durable: false });
}

/** How a file in a step's folder differs from its source, as git would show it. */
export function patchOf({ root, definition }: PipelineStep, path: string): string {
  const mount = mountOf(path, definition.mounts);
  const difference = compare(
    { copy: join(root, path), source: mount ? sourceOf(path, mount) : '' },
    path,
  );
  const body = difference
    ? formatPatch(difference).replace(/^[^]*?(?=^--- )/m, '')
    : `Binary files a/${path} and b/${path} differ\n`;
  return `diff --git a/${path} b/${path}\n${body}`;
}

/** Reads the files of a step's mounts: `before` from the mounts' sources, and `after` from the step folder. */
export function versionsOf({ root, definition }: PipelineStep, changed: string[]): Change {
  const read = (path: string): string | undefined =>
    existsSync(path) ? readIfText(path) : undefined;
  return {
    changed: changed.filter((path) => mountOf(path, definition.mounts)),
    after: async (path) => read(join(root, path)),
    async before(path) {
      const mount = mountOf(path, definition.mounts);
      return mount && read(sourceOf(path, mount));
    },
  };
}

/** Counts the lines that a delivery would add and remove. A binary or huge file counts as 0. */
export function countLines(delivery: Delivery): { added: number; removed: number } {
  const lines = compare(delivery, '')?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return { added: count('+'), removed: count('-') };
}

function compare(
  { copy, source }: Delivery,
  name: string,
): ReturnType<typeof structuredPatch> | undefined {
  const [before, after] = [source, copy].map(readIfText);
  if (before === undefined || after === undefined) return undefined;
  return structuredPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_EDITS + (before && after ? 0 : MAX_COMPARED_BYTES),
  });
}

/** Returns the empty string if there is no such file, and undefined for a link or for a binary or huge file. */
function readIfText(path: string): string | undefined {
  try {
    const stats = statIfPresent(path);
    if (!stats || stats.isDirectory()) return '';
    if (!stats.isFile() || stats.size > MAX_COMPARED_BYTES || realPath(path) !== path)
      return undefined;
    const text = readFileSync(path, 'utf8');
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
