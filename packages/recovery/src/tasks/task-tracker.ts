import { relative, resolve } from 'node:path';
import { oneLine, statIfPresent } from '@ci/files';
import { clip, IterateError, listSome, shellJoin, toIterateError } from '@ci/schema';
import { findTaskLists, readTaskList, tasksLeft, type Watcher } from '@ci/status';
import { watchFiles } from '@ci/status/internal';

/** The state of a task list. Optional tasks are not counted. */
export interface Tasks {
  /** The list's path, relative to where the client runs. */
  file: string;
  standing: 'open' | 'blocked' | 'done' | 'unreadable';
  done: number;
  inProgress: number;
  total: number;
  /** The task to work on or, if all that are left are blocked, the first of those. */
  next?: string;
  /**
   * How many open tasks have left the lists, or become optional, without being ticked. It is absent
   * if none has.
   */
  removed?: number;
  problem?: { code: string; message: string; hint: string };
}

/** Where the task list is. Without `file`, the spec folders under `root` are searched. */
export interface TaskSource {
  root: string;
  file?: string;
  /** Where the client runs, if not in `root`. */
  cwd?: string;
}

const MAX_TITLE_LENGTH = 200;

/**
 * Follows one task list at a time. When that list is done and another has open tasks, it switches
 * to the other.
 */
export class TaskTracker {
  tasks: Tasks | undefined;
  readonly #source: Required<Omit<TaskSource, 'file'>> & TaskSource;
  readonly #skipsFinished: boolean;
  #read = new Map<string, { stamp: string; tasks: Tasks }>();
  /**
   * For each list that has been followed, its last state and the number of open tasks that it has
   * lost.
   */
  readonly #losses = new Map<string, { last: Tasks; count: number }>();
  #watched: { paths: string; watcher: Watcher } | undefined;

  /**
   * With `skipsFinished`, a list that was found by searching and is already done is ignored.
   * @throws IterateError if it is not clear which list to follow, or the list cannot be read.
   */
  constructor({ root, file, cwd = root }: TaskSource, { skipsFinished = false } = {}) {
    this.#skipsFinished = skipsFinished && !file;
    this.#source = { root, cwd, file: file && resolve(root, file) };
    const { problem } = this.refresh() ?? {};
    if (problem) throw new IterateError(problem.code, problem.message, problem);
  }

  /** A message for each list that was skipped because it cannot be read. */
  get warnings(): string[] {
    return [...this.#read.values()].flatMap(({ tasks }) => tasks.problem?.message ?? []);
  }

  refresh(): Tasks | undefined {
    const { root, file, cwd } = this.#source;
    const last = this.tasks?.file ? [resolve(cwd, this.tasks.file)] : [];
    const paths = new Set(file ? [file] : [...last, ...findTaskLists(root)]);
    this.#read = new Map([...paths].map((path) => [path, this.#readIfChanged(path)]));
    const lists = [...this.#read.values()].map(({ tasks }) => tasks);
    const chosen = choose(lists, this.tasks);
    const isOld = this.#skipsFinished && !this.tasks && chosen?.standing === 'done';
    this.tasks = isOld || !chosen ? undefined : { ...chosen, removed: this.#countRemoved(chosen) };
    return this.tasks;
  }

  /** Watches the lists that were last read. */
  watch(onChange: () => void, onError: (error: unknown) => void): void {
    const paths = [...this.#read.keys()];
    if (paths.join('\0') === (this.#watched?.paths ?? '')) return;
    void this.close();
    this.#watched = { paths: paths.join('\0'), watcher: watchFiles(paths, onChange, onError) };
  }

  async close(): Promise<void> {
    await this.#watched?.watcher.close();
  }

  /**
   * Counts the removed tasks. An added task makes up for a removed one, since the agent may split
   * or reword tasks.
   */
  #countRemoved(now: Tasks): number | undefined {
    if (!now.problem) {
      const { last = now, count = 0 } = this.#losses.get(now.file) ?? {};
      const lost = last.total - now.total - Math.max(last.done - now.done, 0);
      const isUnticking = lost < 0 && now.total <= last.total;
      this.#losses.set(now.file, {
        last: now,
        count: Math.max(count + (isUnticking ? 0 : lost), 0),
      });
    }
    return [...this.#losses.values()].reduce((sum, { count }) => sum + count, 0) || undefined;
  }

  #readIfChanged(path: string): { stamp: string; tasks: Tasks } {
    const file = relative(this.#source.cwd, path);
    try {
      const { ino, size, ctimeMs } = statIfPresent(path) ?? {};
      const stamp = `${ino} ${size} ${ctimeMs}`;
      const known = this.#read.get(path);
      return known?.stamp === stamp ? known : { stamp, tasks: { file, ...summarise(path) } };
    } catch (error) {
      const { code, message, hint } = toIterateError(error);
      return { stamp: '', tasks: unreadable(file, { code, message, hint }) };
    }
  }
}

function summarise(path: string): Omit<Tasks, 'file'> {
  const all = readTaskList(path);
  const required = all.filter(({ isOptional }) => !isOptional);
  const left = tasksLeft(all);
  const open =
    left.find(({ status }) => status === 'in-progress') ??
    left.find(({ status }) => status === 'pending');
  const next = open ?? left[0];
  return {
    standing: open ? 'open' : next ? 'blocked' : 'done',
    done: required.filter(({ status }) => status === 'done').length,
    inProgress: required.filter(({ status }) => status === 'in-progress').length,
    total: required.length,
    next: next && clip(oneLine(next.title), MAX_TITLE_LENGTH),
  };
}

function choose(lists: Tasks[], last: Tasks | undefined): Tasks | undefined {
  const those = (standing: Tasks['standing']): Tasks[] =>
    lists.filter((it) => it.standing === standing);
  const followed = lists.find(({ file }) => file === last?.file);
  const open = those('open');
  // A finished list that is missing may have been archived. An unfinished one may only be half
  // written, so it is still followed.
  const isArchived = last?.standing === 'done' && followed?.problem?.code === 'TASKS_NOT_FOUND';
  if (followed && followed.standing !== 'done' && !isArchived) return followed;
  if (open.length <= 1)
    return (
      open[0] ??
      (isArchived ? last : followed) ??
      those('blocked')[0] ??
      those('unreadable')[0] ??
      lists.at(-1)
    );
  const files = open.map(({ file }) => file);
  return unreadable('', {
    code: 'SEVERAL_TASK_LISTS',
    message: `Several task lists have open tasks: ${listSome(files, 10)}`,
    hint: `Choose one, as with ${shellJoin(['--tasks', files[0] ?? ''])}`,
  });
}

function unreadable(file: string, problem: Tasks['problem']): Tasks {
  return { file, standing: 'unreadable', done: 0, inProgress: 0, total: 0, problem };
}
