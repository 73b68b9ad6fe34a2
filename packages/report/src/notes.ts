import { listNotes, readNote, type WorkspaceSnapshot } from '@ci/workspace/internal';

/** The user's notes that no agent has been given yet, oldest first. */
export function readWaitingNotes(snapshot: WorkspaceSnapshot): string[] {
  const { notes = [], hasUnreadNote, steps = [] } = snapshot.run ?? {};
  const lastStart = Math.max(0, ...steps.map(({ startedAt }) => Date.parse(startedAt ?? '') || 0));
  // A note's id begins with the time at which it was left.
  const isWaiting = (id: string): boolean =>
    !notes.includes(id) ||
    (hasUnreadNote === true && (id === notes.at(-1) || Number.parseInt(id, 10) > lastStart));
  return listNotes(snapshot)
    .filter(isWaiting)
    .flatMap((id) => readNote(snapshot, id) ?? []);
}
