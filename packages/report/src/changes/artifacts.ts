import { readFileSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { filesUnder, isWithin, realPath, statIfPresent } from '@ci/files';
import type { StepState } from '@ci/status/internal';
import { redactorFor } from '@ci/workspace/internal';
import type { FileDiff } from '../model.js';
import { LARGEST_COMPARED_BYTES, OF_ATTEMPTS, ON_REQUEST } from './limits.js';
import { PatchReader } from './patch-reader.js';
import type { DiffSource } from './read-diffs.js';

/** The artifacts of a pipeline's steps, by key. They go through the reader of patches, for its limits and its care with secrets. */
export function readArtifacts(
  { project, path, env, only }: DiffSource,
  steps: StepState[],
): Record<string, FileDiff[]> {
  const limits = only === undefined ? OF_ATTEMPTS : ON_REQUEST;
  const reader = new PatchReader({ redact: redactorFor(project, env), limits, only });
  const delivering = steps.filter(({ delivered }) => delivered?.artifacts.length);
  for (const { delivered } of delivering) {
    reader.begin();
    for (const artifact of delivered?.artifacts ?? []) {
      const files = filesUnder(artifact.path, { most: OF_ATTEMPTS.files });
      // The journal names the path, and a workspace may have come from anywhere.
      const own = files.filter((file) => isWithin(realPath(file), realPath(path)));
      for (const file of own)
        reader.write(Buffer.from(asPatch(relative(dirname(artifact.path), file), file)));
      if (own.length === 0) reader.write(Buffer.from(headerOf(basename(artifact.path))));
    }
  }
  const diffs = reader.end();
  return Object.fromEntries(delivering.map(({ key }, index) => [key, diffs[index]?.files ?? []]));
}

function asPatch(name: string, file: string): string {
  const stats = statIfPresent(file);
  const bytes = stats?.isFile() && stats.size <= LARGEST_COMPARED_BYTES && readFileSync(file);
  if (!bytes || bytes.includes(0)) return `${headerOf(name)}Binary files differ\n`;
  if (bytes.length === 0) return headerOf(name);
  const lines = bytes.toString().replace(/\n$/, '').split('\n');
  const body = lines.map((line) => ` ${line}\n`).join('');
  return `${headerOf(name)}@@ -1,${lines.length} +1,${lines.length} @@\n${body}`;
}

function headerOf(name: string): string {
  return `diff --git ${JSON.stringify(`a/${name}`)} ${JSON.stringify(`b/${name}`)}\n`;
}
