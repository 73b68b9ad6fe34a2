import { posix } from 'node:path';
import type { Change } from '@ci/evidence';

/** A file in which a project tells agents how to work. */
export interface Guide {
  path: string;
  text: string;
}

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_FOLDERS = 20;

/** For all guides together. This is about 10,000 tokens. */
const MAX_LENGTH = 40_000;

/** The guides of the project and of the folders that the work changed, as they were before it. */
export async function readGuides({ changed, before }: Change): Promise<Guide[]> {
  const folders = [...new Set(['.', ...changed.flatMap(foldersAbove)])].slice(0, MAX_FOLDERS);
  const paths = [
    '.claude/CLAUDE.md',
    ...folders.flatMap((folder) => NAMES.map((name) => posix.join(folder, name))),
  ];
  const texts = await Promise.all(paths.map(before));
  let room = MAX_LENGTH;
  return paths.flatMap((path, at) => {
    const text = texts[at]?.trim();
    // One is often a copy of the other, a link to it, or an import of it.
    const isRepeat = texts.indexOf(texts[at]) < at || NAMES.includes(text?.replace(/^@/, '') ?? '');
    if (!text || isRepeat || room <= 0) return [];
    const shown = text.length > room ? `${text.slice(0, room)}\n(Cut short.)` : text;
    room -= text.length;
    return { path, text: shown };
  });
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder.startsWith('..') ? [] : [...foldersAbove(folder), folder];
}
