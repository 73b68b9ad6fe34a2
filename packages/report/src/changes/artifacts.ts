import { readFileSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { filesUnder, isWithin, realPath, statIfPresent } from '@ci/files';
import type { StepState } from '@ci/status/internal';
import type { Diff } from '../model.js';
import { ATTEMPT_LIMITS, MAX_COMPARED_BYTES, SINGLE_FILE_LIMITS } from './limits.js';
import { PatchReader } from './patch-reader.js';
import type { DiffSource } from './read-diffs.js';

/**
 * Reads the artifacts of a pipeline's steps, by step key. Each file is turned into a patch, so that
 * `PatchReader` applies its size limits and hides secrets.
 */
export function readArtifacts(
  { path, redact, only }: DiffSource,
  steps: StepState[],
): Record<string, Diff> {
  const limits = only === undefined ? ATTEMPT_LIMITS : SINGLE_FILE_LIMITS;
  const reader = new PatchReader({ redact, limits, only });
  const delivering = steps.filter(({ delivered }) => delivered?.artifacts.length);
  for (const { delivered } of delivering) {
    reader.begin();
    for (const artifact of delivered?.artifacts ?? []) {
      const files = filesUnder(artifact.path);
      // The path comes from the journal, and a workspace may have come from anywhere, so only files
      // inside the workspace are read.
      const own = files.filter((file) => isWithin(realPath(file), realPath(path)));
      for (const [at, file] of own.entries()) {
        const name = relative(dirname(artifact.path), file);
        // The reader only counts the files past its limit, so those are not read.
        reader.write(Buffer.from(at < ATTEMPT_LIMITS.files ? asPatch(name, file) : headerOf(name)));
      }
      if (own.length === 0) reader.write(Buffer.from(headerOf(basename(artifact.path))));
    }
  }
  const diffs = reader.end();
  return Object.fromEntries(
    delivering.map(({ key }, index) => [key, diffs[index] ?? { files: [], moreFiles: 0 }]),
  );
}

function asPatch(name: string, file: string): string {
  const stats = statIfPresent(file);
  const bytes = stats?.isFile() && stats.size <= MAX_COMPARED_BYTES && readFileSync(file);
  if (!bytes || bytes.includes(0)) return `${headerOf(name)}Binary files differ\n`;
  if (bytes.length === 0) return headerOf(name);
  const lines = bytes.toString().replace(/\n$/, '').split('\n');
  const body = lines.map((line) => ` ${line}\n`).join('');
  return `${headerOf(name)}@@ -1,${lines.length} +1,${lines.length} @@\n${body}`;
}

function headerOf(name: string): string {
  return `diff --git ${JSON.stringify(`a/${name}`)} ${JSON.stringify(`b/${name}`)}\n`;
}
