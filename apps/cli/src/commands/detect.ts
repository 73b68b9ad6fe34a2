import { join } from 'node:path';
import { readJson } from '@ci/files';
import { detect, saveDetection } from '@ci/plan-runner';
import { findMissingPrograms } from '@ci/plan-runner/internal';
import { currentProject } from '../current-project.js';
import { describeSaved, detectionLines } from '../output/detection.js';
import { chooseColors, print, printJson } from '../output/print.js';

interface DetectFlags {
  save?: boolean;
  json?: boolean;
}

export async function detectSettings({ save, json }: DetectFlags): Promise<void> {
  const project = currentProject();
  // `detect` ignores a broken package.json, since fixing it may be a run's goal. This command
  // should report the error, so it reads the file first.
  readJson(join(project.root, 'package.json'));
  const found = await detect({ project, env: process.env });
  const saved = save ? await saveDetection(project, found) : undefined;
  if (json) return printJson({ ...found, saved });
  const missing = await findMissingPrograms(found.checks, { cwd: project.root, env: process.env });
  print([
    ...detectionLines(found, chooseColors(project.config.colors)),
    '',
    ...missing.map(
      (program) => `Install ${program} first: a check needs it, and it cannot be run.`,
    ),
    saved
      ? describeSaved(saved, project.configFiles[1])
      : 'Use these with --auto, or keep them: claude-iterate detect --save',
    found.checks.length === 0 && 'Give a run the command that proves its work, with --check.',
  ]);
}
