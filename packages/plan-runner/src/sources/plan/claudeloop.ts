import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Phase } from '@ci/backlog';
import { matchPhases } from '@ci/backlog/internal';
import { readText } from '@ci/files';
import { IterateError, type StepOutline } from '@ci/schema';
import { PROGRESS_HEADING, SIGNATURE } from './progress-file.js';

type Imported = NonNullable<StepOutline['imported']>;

/** How far claudeloop had come with a plan, and the file that says so. */
export interface EarlierProgress {
  file: string;
  phases: Map<Phase, Imported>;
}

const USUAL_PLACES = ['.claudeloop/PROGRESS.md', 'PROGRESS.md'];

/** Looks for claudeloop's progress with this plan: in `progress`, and then where it is usually kept. */
export function findEarlierProgress(
  root: string,
  { file: plan, progress }: { file: string; progress?: string },
  phases: Phase[],
): EarlierProgress | undefined {
  for (const file of [...(progress ? [progress] : []), ...USUAL_PLACES]) {
    const text = readIfText(resolve(root, file));
    const about = resolve(root, PROGRESS_HEADING.exec(text)?.[1]?.trim() ?? plan);
    const isOfAnotherPlan = about !== resolve(root, plan) && existsSync(about);
    // A progress file that we wrote only mirrors a journal that has since been deleted, so it is no
    // evidence.
    if (isOfAnotherPlan || text.includes(SIGNATURE)) continue;
    const matches = [...matchPhases(phases, readEntries(text))];
    if (matches.length > 0)
      return { file, phases: new Map(matches.map(([phase, { imported }]) => [phase, imported])) };
  }
  return undefined;
}

function readEntries(
  text: string,
): (Pick<Phase, 'id' | 'label' | 'title' | 'digest'> & { imported: Imported })[] {
  return text.split(/^(?=### )/m).flatMap((section) => {
    const [, label, id, title = ''] = /^### [^\n]{0,12}?(Phase ([\w.]+)):(.*)/.exec(section) ?? [];
    const status = /^Status: *(\w+)/im.exec(section)?.[1]?.toLowerCase();
    if (!label || !id || !status) return [];
    const attempts = Number(/^Attempts: *(\d{1,6})\b/im.exec(section)?.[1] ?? 0);
    const imported = { attempts, done: status === 'completed' };
    return { id, label, title: title.trim() || label, digest: '', imported };
  });
}

/**
 * Reads a file, or returns '' if it is missing or not text. The user may keep anything under that
 * name.
 */
function readIfText(path: string): string {
  try {
    return readText(path) ?? '';
  } catch (error) {
    if (error instanceof IterateError) return '';
    throw error;
  }
}
