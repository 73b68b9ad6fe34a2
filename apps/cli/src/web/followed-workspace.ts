import { type Entry, type Overview, Story } from '@ci/dashboard';
import { statIfPresent } from '@ci/files/internal';
import { followEvents } from '@ci/status/internal';
import { readSnapshot, workspaceFile } from '@ci/workspace/internal';
import { overviewOf } from './overview.js';

/** Reads a workspace for the page. Asked again, it reads only what is new in the journal. */
export class FollowedWorkspace {
  readonly name: string;
  readonly path: string;
  #journal:
    | { ino?: number; size: number; story: Story; read: ReturnType<typeof followEvents> }
    | undefined;

  constructor({ name, path }: { name: string; path: string }) {
    this.name = name;
    this.path = path;
  }

  /** @throws IterateError if its journal is damaged, or is of a newer version. */
  read(): { overview: Overview; entries: Entry[] } {
    const path = workspaceFile(this.path, 'journal');
    const { ino, size = 0 } = statIfPresent(path) ?? {};
    const last = this.#journal;
    const journal =
      last && last.ino === ino && last.size <= size
        ? last
        : { ino, size, story: new Story(), read: followEvents(path) };
    this.#journal = undefined;
    const overview = overviewOf(readSnapshot(this));
    for (const event of journal.read()) journal.story.add(event);
    this.#journal = { ...journal, size };
    const { story } = journal;
    return {
      overview,
      entries: overview.standing === 'crashed' ? story.afterCrash() : [...story.entries],
    };
  }
}
