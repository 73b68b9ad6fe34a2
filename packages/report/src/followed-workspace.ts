import { statIfPresent } from '@ci/files';
import type { EventOf } from '@ci/schema';
import { followEvents } from '@ci/status/internal';
import { readSnapshot, type WorkspaceSnapshot, workspaceFile } from '@ci/workspace/internal';
import { type ChangeLocation, locateNetChange } from './changes/change-location.js';
import { RunHistory } from './history/run-history.js';
import { Spans } from './history/spans.js';
import { livenessOf } from './liveness.js';
import type { Entry, Overview } from './model.js';
import { overviewOf } from './overview.js';

/** A workspace at one moment. */
export interface WorkspaceReading {
  snapshot: WorkspaceSnapshot;
  overview: Overview;
  entries: Entry[];
  /** Where the run's net change is read from. */
  changeLocation: ChangeLocation;
}

/** Reads a workspace for the page. Each later call reads only what is new in the journal. */
export class FollowedWorkspace {
  readonly name: string;
  readonly path: string;
  #journal:
    | {
        ino?: number;
        size: number;
        history: RunHistory;
        spans: Spans;
        read: ReturnType<typeof followEvents>;
      }
    | undefined;

  constructor({ name, path }: { name: string; path: string }) {
    this.name = name;
    this.path = path;
  }

  /**
   * With `end`, a live run is read as if it had already recorded that event.
   * @throws IterateError if the journal is damaged, or is of a newer version.
   */
  read(end?: EventOf<'run.finished'>): WorkspaceReading {
    const path = workspaceFile(this.path, 'journal');
    const { ino, size = 0 } = statIfPresent(path) ?? {};
    const last = this.#journal;
    const journal =
      last && last.ino === ino && last.size <= size
        ? last
        : { ino, size, history: new RunHistory(), spans: new Spans(), read: followEvents(path) };
    this.#journal = undefined;
    const stored = readSnapshot(this);
    const snapshot =
      end && stored.run ? { ...stored, pid: undefined, run: { ...stored.run, end } } : stored;
    const { history, spans } = journal;
    for (const event of journal.read()) {
      history.add(event);
      spans.add(event);
    }
    this.#journal = { ...journal, size };

    const hasCrashed = livenessOf(snapshot) === 'crashed';
    const entries = hasCrashed ? history.afterCrash() : [...history.entries];
    const changeLocation = locateNetChange(snapshot, spans.all);
    return {
      snapshot,
      overview: overviewOf(snapshot, entries, changeLocation),
      entries,
      changeLocation,
    };
  }
}
