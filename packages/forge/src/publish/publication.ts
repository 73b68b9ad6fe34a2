import { oneLine } from '@ci/files';
import { type Incoming, type Upstream, withoutClosingWords } from '@ci/plan-runner/internal';
import { composeReport } from '@ci/report/internal';
import { clip, type EventOf, IterateError, listSome, plural, type RunEvent } from '@ci/schema';
import { type RunState, sourceOfRun } from '@ci/status/internal';
import { type Project } from '@ci/workspace';
import {
  leaveNote,
  readSnapshot,
  type WorkspaceSnapshot,
  workspacePath,
} from '@ci/workspace/internal';
import type { Connection } from '../connect/connect.js';
import type { Note } from '../text/notes.js';
import { type Link, readLink, updateLink } from './link-file.js';
import type { RemoteState } from './remote-state.js';
import { Spending } from './spending.js';

type End = EventOf<'run.finished'>;

/** Options for publishing a run. */
export interface PublishOptions {
  title?: string;
  /** What to leave in the workspace once the start is accepted. */
  notes?: Note[];
  link?: Link;
  spending?: Spending;
  /** Whether the base branch is to be merged in, because the two conflict. */
  mergesBase?: boolean;
  /**
   * Whether to skip the push if no file has changed. Such commits would only clear the results of
   * CI.
   */
  needsChange?: boolean;
  /** Is called just before the final push. If it returns false, that push does not happen. */
  isStillWanted?(): Promise<boolean>;
}

const MAX_BODY_LENGTH = 65_536;
const MAX_TITLE_LENGTH = 200;
const MAX_PHASE_TITLE_LENGTH = 60;

/** Pushes one start's branch to the forge, and keeps the branch's one pull request up to date. */
export class Publication implements Upstream {
  readonly start: string | undefined;
  readonly pushed: string | undefined;
  readonly warnings: string[];
  readonly env: NodeJS.ProcessEnv;
  readonly spentElsewhereUsd: number;
  readonly #connection: Connection;
  readonly #remoteState: RemoteState;
  readonly #run: PublishOptions & {
    project: Project;
    name: string;
    path: string;
    hasBegun: boolean;
  };
  #pushes: Promise<void> = Promise.resolve();
  #replaces: string | undefined;

  constructor(
    connection: Connection,
    remoteState: RemoteState,
    run: PublishOptions & { project: Project; name: string; hasBegun: boolean; start?: string },
  ) {
    this.start = run.start;
    this.pushed = remoteState.pushed;
    this.warnings = remoteState.warnings;
    this.env = connection.env;
    this.spentElsewhereUsd = run.spending?.elsewhereUsd ?? 0;
    this.#connection = connection;
    this.#remoteState = remoteState;
    this.#replaces = remoteState.leftover;
    this.#run = { ...run, path: workspacePath(run.project, run.name) };
  }

  onEvent(event: RunEvent, { steps, branch }: RunState): void {
    const { path, hasBegun, link, notes = [] } = this.#run;
    if (event.type === 'run.started') {
      updateLink(path, { ...(!hasBegun && { pushed: undefined }), ...link });
      for (const { id, text } of notes) leaveNote({ path }, text, id);
    }
    if (event.type !== 'step.landed' || !branch) return;
    // What has landed so far is pushed, so that it survives the loss of a CI machine. A pull request
    // that is ready for review gets only the final result.
    const hasMore = steps.some(({ status }) => status === 'pending' || status === 'running');
    if (hasMore && this.#remoteState.pullRequest?.isDraft !== false)
      this.#pushes = this.#pushes.then(() => this.#push(event.commit)).catch(() => undefined);
  }

  async listIncoming(): Promise<Incoming[]> {
    const { remote } = this.#connection;
    const { branch, base, baseTip, pullRequest } = this.#remoteState;
    await this.#pushes;
    // A failed fetch is ignored here. If the remote is down, the push reports it.
    const pushed =
      pullRequest?.state === 'merged'
        ? undefined
        : await remote.fetch(branch.name).catch(() => undefined);
    return [
      ...(pushed && pushed !== this.#replaces
        ? [{ commit: pushed, name: `${remote.name}/${branch.name}` }]
        : []),
      ...(this.#run.mergesBase
        ? [{ commit: baseTip, name: `${remote.name}/${base}`, isBase: true }]
        : []),
    ];
  }

  async deliver(end: End): Promise<End['pullRequest']> {
    const { forge } = this.#connection;
    const { branch, base, pullRequest: earlier } = this.#remoteState;
    const snapshot = readSnapshot(this.#run);
    const { tip, base: from } = snapshot.run?.branch ?? {};
    await this.#pushes;
    if (!tip || !from || (!earlier && (await this.#hasSameFiles(tip, from)))) return undefined;
    if ((await this.#run.isStillWanted?.()) === false)
      throw new IterateError('NOT_WANTED', 'its issue is no longer wanted', {
        hint: `It is on the branch ${branch.name}.`,
      });
    const current = earlier && (await forge.findPullRequest(branch.name));
    if (current?.state === 'closed')
      throw new IterateError('PULL_REQUEST_CLOSED', `it was closed: ${current.url}`, {
        hint: 'Reopen it, and run the same command again.',
      });
    if (current?.state === 'merged' && (tip === from || (await branch.isBehind(tip, current.head))))
      return { number: current.number, url: current.url, isDraft: false };

    // A fresh clone that has added nothing knows less about the work than the existing description
    // does, so that is kept.
    const hasNews = tip !== this.pushed || snapshot.run?.steps.some(({ work }) => work);
    if (current?.state === 'open' && !current.isDraft && end.outcome === 'completed' && !hasNews)
      return { number: current.number, url: current.url, isDraft: false };

    const body = await this.#describe(end);
    const wanted = {
      branch: branch.name,
      base,
      title: this.#titleOf(snapshot),
      body,
      isDraft: end.outcome !== 'completed',
    };
    // The pull request becomes a draft before the push, so that a crash never leaves it ready with
    // unproven commits.
    if (wanted.isDraft && current?.state === 'open') await forge.putPullRequest(wanted);
    const isKeptBack =
      this.#run.needsChange && this.pushed && (await this.#hasSameFiles(tip, this.pushed));
    if (!isKeptBack) await this.#push(tip);
    const { number, url, isDraft } = await forge.putPullRequest(wanted);
    return { number, url, isDraft };
  }

  async #hasSameFiles(one: string, other: string): Promise<boolean> {
    const { branch } = this.#remoteState;
    return (await branch.treeOf(one)) === (await branch.treeOf(other));
  }

  async #push(commit: string): Promise<void> {
    await this.#connection.remote.push(commit, this.#remoteState.branch.name, this.#replaces);
    this.#replaces = undefined;
    updateLink(this.#run.path, { pushed: commit });
  }

  async #describe(end: End): Promise<string> {
    const { project, name, path } = this.#run;
    const { text } = await composeReport(
      { project, name, env: this.#connection.env, format: 'markdown' },
      end,
    );
    const { issue } = readLink(path);
    return clip(`${issue ? `Closes #${issue}\n\n` : ''}${text}`, MAX_BODY_LENGTH);
  }

  #titleOf({ name, run }: WorkspaceSnapshot): string {
    const steps = run?.steps.filter(({ status }) => status !== 'skipped') ?? [];
    const [only] = steps.length === 1 ? steps : [];
    const source = sourceOfRun(run);
    const titles = steps.map(({ title }) => clip(title, MAX_PHASE_TITLE_LENGTH));
    const ofPlan = source.isEach
      ? `Update ${plural(steps.length, 'file')} in ${source.file}`
      : listSome(titles, 2) || name;
    return clip(
      withoutClosingWords(
        oneLine(this.#run.title || only?.work?.claim?.subject || only?.title || ofPlan),
      ),
      MAX_TITLE_LENGTH,
    );
  }
}
