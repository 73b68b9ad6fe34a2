/** One attempt's change to one file. A version is a mode and a content; undefined is no file. */
export interface Edit {
  attempt: number;
  from: string;
  to: string;
  before?: string;
  after?: string;
}

export interface FileUndo {
  path: string;
  action: 'restore' | 'delete';
  /** The checkpoint that holds the version to go back to. */
  source: string;
}

/**
 * What returns each file that the run changed to how it was after attempt `to`, and which files
 * that would cost an edit of somebody else's. Pure.
 */
export function planUndo(
  edits: Map<string, Edit[]>,
  now: Map<string, string>,
  to: number,
): { files: FileUndo[]; edited: string[] } {
  const files: FileUndo[] = [];
  const edited: string[] = [];
  for (const [path, history] of edits) {
    const index = history.findIndex(({ attempt }) => attempt > to);
    const edit = history.at(index);
    if (!edit) continue;
    const [version, source] = index < 0 ? [edit.after, edit.to] : [edit.before, edit.from];
    if (now.get(path) === version) continue;

    const isRunsOwn = (it: string | undefined, upTo: number): boolean =>
      history.slice(0, upTo).some(({ before, after }) => it === before || it === after);
    const wasEditedBetween =
      index >= 0 && history.some(({ before }, at) => at > index && !isRunsOwn(before, at));
    if (wasEditedBetween || !isRunsOwn(now.get(path), history.length)) edited.push(path);
    else files.push({ path, action: version === undefined ? 'delete' : 'restore', source });
  }
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), edited: edited.sort() };
}
