import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE, readText, realPath, statIfPresent, writeAtomic } from '@ci/files/internal';
import { type Delivery, mountOf, sourceOf } from '@ci/sandbox/internal';
import { formatPatch, structuredPatch } from 'diff';
import type { Run } from '../../engine/run.js';
import type { Exhibit } from '../../engine/site.js';
import { MOST_PATCH_BYTES } from '../../prompts/review-prompt.js';
import type { StepInFolder } from './step-folder.js';

const LARGEST_COMPARED_BYTES = 512 * 1024;
const MOST_COMPARED_FILES = 200;
const MOST_EDITS = 2000;

/** Keeps an attempt's changes as a patch in the workspace, since its folder may not last. */
export function savePatch(run: Run, step: StepInFolder, attempt: number, files: string[]): void {
  let patch = '';
  for (const path of files.slice(0, MOST_COMPARED_FILES)) {
    if (patch.length > MOST_PATCH_BYTES) break;
    const mount = mountOf(path, step.definition.mounts);
    const difference = compare(
      { copy: join(step.root, path), source: mount ? sourceOf(path, mount) : '' },
      path,
    );
    patch += `diff --git a/${path} b/${path}\n${difference ? formatPatch(difference).replace(/^[^]*?(?=^--- )/m, '') : `Binary files a/${path} and b/${path} differ\n`}`;
  }
  writeAtomic(patchPath(step, attempt), run.recorder.clean(patch), PRIVATE, { durable: false });
}

export async function exhibit(run: Run, step: StepInFolder): Promise<Exhibit> {
  const { attempts, report } = run.stateOf(step);
  const patch = readText(patchPath(step, attempts)) ?? '';
  return {
    files: report?.files ?? [],
    patch: { text: patch.slice(0, MOST_PATCH_BYTES), cut: patch.length > MOST_PATCH_BYTES },
    hasBaseline: true,
    reach: { folders: [] },
  };
}

/** The lines that delivering would add and remove. A binary or huge file has none. */
export function countLines(delivery: Delivery): { added: number; removed: number } {
  const lines = compare(delivery, '')?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return { added: count('+'), removed: count('-') };
}

function patchPath({ folder }: StepInFolder, attempt: number): string {
  return join(folder, `attempt-${attempt}.diff`);
}

function compare(
  { copy, source }: Delivery,
  name: string,
): ReturnType<typeof structuredPatch> | undefined {
  const [before, after] = [source, copy].map(readIfText);
  if (before === undefined || after === undefined) return undefined;
  return structuredPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, {
    context: 3,
    maxEditLength: MOST_EDITS + (before && after ? 0 : LARGEST_COMPARED_BYTES),
  });
}

/** Empty if there is no such file. A link is not followed. */
function readIfText(path: string): string | undefined {
  try {
    const stats = statIfPresent(path);
    if (!stats || stats.isDirectory()) return '';
    if (!stats.isFile() || stats.size > LARGEST_COMPARED_BYTES || realPath(path) !== path)
      return undefined;
    const text = readFileSync(path, 'utf8');
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
