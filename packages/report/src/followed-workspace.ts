import { statIfPresent } from '@ci/files';
import type { EventOf } from '@ci/schema';
import { followEvents } from '@ci/status/internal';
import { readSnapshot, type WorkspaceSnapshot, workspaceFile } from '@ci/workspace/internal';
import { findSubject, type Subject } from './changes/subject.js';
import type { Entry, Overview } from './model.js';
import { overviewOf } from './overview.js';
import { Spans } from './story/spans.js';
import { Story } from './story/story.js';

/** A workspace at one moment. */
export interface Reading {
  snapshot: WorkspaceSnapshot;
  overview: Overview;
  entries: Entry[];
  /** What its net change is read from. */
  subject: Subject;
}

/** Reads a workspace for the page. Asked again, it reads only what is new in the journal. */
export class FollowedWorkspace {
  readonly name: string;
  readonly path: string;
  #journal:
    | {
        ino?: number;
        size: number;
        story: Story;
        spans: Spans;
        read: ReturnType<typeof followEvents>;
      }
    | undefined;

  constructor({ name, path }: { name: string; path: string }) {
    this.name = name;
    this.path = path;
  }

  /**
   * With `end`, a live run is read as it will stand once it has recorded that event.
   * @throws IterateError if its journal is damaged, or is of a newer version.
   */
  read(end?: EventOf<'run.finished'>): Reading {
    const path = workspaceFile(this.path, 'journal');
    const { ino, size = 0 } = statIfPresent(path) ?? {};
    const last = this.#journal;
    const journal =
      last && last.ino === ino && last.size <= size
        ? last
        : { ino, size, story: new Story(), spans: new Spans(), read: followEvents(path) };
    this.#journal = undefined;
    const stored = readSnapshot(this);
    const snapshot =
      end && stored.run ? { ...stored, pid: undefined, run: { ...stored.run, end } } : stored;
    const { story, spans } = journal;
    for (const event of journal.read()) {
      story.add(event);
      spans.add(event);
    }
    this.#journal = { ...journal, size };

    const hasCrashed = snapshot.pid === undefined && snapshot.run?.begun && !snapshot.run.end;
    const entries = hasCrashed ? story.afterCrash() : [...story.entries];
    const subject = findSubject(snapshot, spans.all);
    return { snapshot, overview: overviewOf(snapshot, entries, subject), entries, subject };
  }
}
