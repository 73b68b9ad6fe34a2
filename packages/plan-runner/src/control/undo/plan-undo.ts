import type { Span } from './spans.js';

/**
 * One span's change to one file. A version identifies a mode and a content, and is undefined if the
 * file is absent.
 */
export interface Edit {
  span: Span;
  before?: string;
  after?: string;
  /** Whether the file changed only while the checks ran. */
  isDuringChecks: boolean;
}

export interface FileUndo {
  path: string;
  action: 'restore' | 'delete';
  /** The checkpoint that holds the version to go back to. */
  source: string;
  /** Whether restoring the file would, or might, lose an edit that the run did not make. */
  isEdited: boolean;
  /** Whether no agent changed the file, so that either a check or the user did. */
  isDuringChecks: boolean;
}

/** Plans how to restore each file that has changed since attempt `to`. Pure. */
export function planUndo(
  spans: Span[],
  edits: Map<string, Edit[]>,
  now: Map<string, string>,
  to: number,
): FileUndo[] {
  const later = new Set(
    spans.slice(spans.findLastIndex(({ attempt }) => attempt !== undefined && attempt <= to) + 1),
  );
  const files = [...edits].flatMap(([path, history]): FileUndo[] => {
    const index = history.findIndex(({ span }) => later.has(span));
    const first = history[index];
    if (!first || now.get(path) === first.before) return [];

    const isKnown = (version: string | undefined, upTo: number): boolean =>
      history.slice(0, upTo).some(({ before, after }) => version === before || version === after);
    const isEdited =
      !isKnown(now.get(path), history.length) ||
      history.some(
        ({ before, span }, at) =>
          (at > index && !isKnown(before, at)) || (at >= index && span.isOpenEnded),
      );
    const ofAttempts = history.slice(index).filter(({ span }) => span.attempt !== undefined);
    return [
      {
        path,
        action: first.before === undefined ? 'delete' : 'restore',
        source: first.span.from,
        isEdited,
        isDuringChecks: ofAttempts.length > 0 && ofAttempts.every((it) => it.isDuringChecks),
      },
    ];
  });
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}
