import { basename } from 'node:path';
import { oneLine } from '@ci/files';
import { type Incoming, type Upstream, withoutClosingWords } from '@ci/plan-runner/internal';
import { compose } from '@ci/report/internal';
import { clip, type EventOf, IterateError, plural } from '@ci/schema';
import { type Project } from '@ci/workspace';
import { readSnapshot, type WorkspaceSnapshot, workspacePath } from '@ci/workspace/internal';
import type { Connection } from '../connect/connect.js';
import { readLink, updateLink } from './link-file.js';
import type { Survey } from './survey.js';

type End = EventOf<'run.finished'>;

/** What a caller may ask beyond the run itself. */
export interface Wishes {
  title?: string;
  /** Whether the base branch is to be merged in, because the two conflict. */
  mergesBase?: boolean;
  /** Whether commits that change no file are kept back. They would only clear the results of CI. */
  needsChange?: boolean;
  /** Is asked last thing before anything is pushed at the end. */
  isStillWanted?(): Promise<boolean>;
}

const LONGEST_BODY = 65_536;
const LONGEST_TITLE = 200;

/** Takes one start's branch to the forge, and keeps its one pull request in line with it. */
export class Publication implements Upstream {
  readonly start: string | undefined;
  readonly pushed: string | undefined;
  readonly warnings: string[];
  readonly #connection: Connection;
  readonly #survey: Survey;
  readonly #run: Wishes & { project: Project; name: string; path: string };
  #pushes: Promise<void> = Promise.resolve();
  #replaces: string | undefined;

  constructor(
    connection: Connection,
    survey: Survey,
    run: Wishes & { project: Project; name: string; start?: string },
  ) {
    this.start = run.start;
    this.pushed = survey.pushed;
    this.warnings = survey.warnings;
    this.#connection = connection;
    this.#survey = survey;
    this.#replaces = survey.leftover;
    this.#run = { ...run, path: workspacePath(run.project, run.name) };
  }

  /** Pushes what has landed so far, so that it outlives a machine of CI. A pull request that is ready gets only a whole result. */
  save(commit: string): void {
    const { pullRequest } = this.#survey;
    if (!pullRequest || pullRequest.isDraft)
      this.#pushes = this.#pushes.then(() => this.#push(commit)).catch(() => undefined);
  }

  async listIncoming(): Promise<Incoming[]> {
    const { remote } = this.#connection;
    const { branch, base, baseTip, pullRequest } = this.#survey;
    await this.#pushes;
    // If the remote is down, the push says so.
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
    const { branch, base, pullRequest: earlier } = this.#survey;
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

    // A fresh clone that has added nothing knows less of the work than the description does.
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
    // Whenever the runner dies, no pull request is ready with commits that are not proven.
    if (wanted.isDraft && current?.state === 'open') await forge.putPullRequest(wanted);
    const isKeptBack =
      this.#run.needsChange && this.pushed && (await this.#hasSameFiles(tip, this.pushed));
    if (!isKeptBack) await this.#push(tip);
    const { number, url, isDraft } = await forge.putPullRequest(wanted);
    return { number, url, isDraft };
  }

  async #hasSameFiles(one: string, other: string): Promise<boolean> {
    const { branch } = this.#survey;
    return (await branch.treeOf(one)) === (await branch.treeOf(other));
  }

  async #push(commit: string): Promise<void> {
    await this.#connection.remote.push(commit, this.#survey.branch.name, this.#replaces);
    this.#replaces = undefined;
    updateLink(this.#run.path, { pushed: commit });
  }

  async #describe(end: End): Promise<string> {
    const { project, name, path } = this.#run;
    const { text } = await compose(
      { project, name, env: this.#connection.env, format: 'markdown' },
      end,
    );
    const { issue } = readLink(path);
    return clip(`${issue ? `Closes #${issue}\n\n` : ''}${text}`, LONGEST_BODY);
  }

  #titleOf({ name, run }: WorkspaceSnapshot): string {
    const steps = run?.steps.filter(({ status }) => status !== 'skipped') ?? [];
    const [only] = steps.length === 1 ? steps : [];
    const source = run?.start?.source;
    const ofPlan = `${source?.kind === 'plan' ? basename(source.file) : name}: ${plural(steps.length, 'phase')}`;
    return clip(
      withoutClosingWords(
        oneLine(this.#run.title || only?.work?.claim?.subject || only?.title || ofPlan),
      ),
      LONGEST_TITLE,
    );
  }
}
