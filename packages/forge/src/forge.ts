/** One repository on GitHub or Gitea. Every call can be repeated, and none of them merges. */
export interface Forge {
  /**
   * Finds out whose the token is.
   * @throws IterateError if the token is refused, or may not push and open pull requests.
   */
  checkAccess(): Promise<Access>;
  /** Looks for the rights and settings that a run may lack later on. `branch` is one that it would push. */
  examine(branch: string): Promise<Advice[]>;
  canWrite(user: string): Promise<boolean>;

  /**
   * The open pull request of one of the repository's own branches, or else that branch's latest
   * one.
   */
  findPullRequest(branch: string): Promise<PullRequest | undefined>;
  /** The open pull requests of the repository's own branches. */
  listOpenPullRequests(): Promise<PullRequest[]>;
  /**
   * Opens a pull request for the branch, or updates the open one. An update keeps the title and the
   * base.
   */
  putPullRequest(wanted: PullRequestDraft): Promise<PullRequest>;
  /** A pull request's reviews and line comments. Approvals, pending reviews and resolved threads are left out. */
  listReviewComments(pullRequest: number): Promise<Comment[]>;
  /** @throws IterateError if the token may not see CI. */
  listFailures(commit: string): Promise<Failure[]>;

  /** @throws IterateError if there is no such issue, or the number is a pull request's. */
  readIssue(number: number): Promise<Issue>;
  /** The open issues that have the label, oldest first. */
  listIssues(label: string): Promise<Issue[]>;
  listLabels(): Promise<string[]>;
  /** The open issues that an issue depends on, as in `#12` or `owner/repo#12`. */
  listBlockers(issue: number): Promise<string[]>;
  /**
   * A text that changes whenever something happens that could call for work, apart from a comment on the issue. It
   * takes few requests, so only a forge that counts them has it. It is undefined while that cannot yet be told.
   */
  glance?(
    issue: { number: number; needsEvents: boolean },
    pullRequest?: PullRequest,
  ): Promise<string | undefined>;
  /** Who last gave an issue that label. */
  findLabelling(issue: Issue, label: string): Promise<Labelling | undefined>;
  /** The comments on an issue or a pull request, oldest first. */
  listComments(number: number): Promise<Comment[]>;
  /** Edits the comment that `isIt` picks, or adds one if there is none. */
  putComment(
    number: number,
    body: string,
    isIt: (comment: Comment) => Promise<boolean>,
  ): Promise<void>;
}

/** What a token is. */
export interface Access {
  /** The account that it writes as, if the forge says. */
  user?: string;
  defaultBranch: string;
  /** What kind of token it is, for people. */
  kind?: string;
  /** The latest time at which it may still work, if that is soon. */
  expiresAt?: number;
}

/** Something that may go wrong, and what to change. */
export interface Advice {
  problem: string;
  remedy: string;
}

/** The wanted state of a pull request. */
export interface PullRequestDraft {
  branch: string;
  base: string;
  title: string;
  body: string;
  isDraft: boolean;
}

/** A pull request as the forge has it. */
export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'closed' | 'merged';
  isDraft: boolean;
  body: string;
  branch: string;
  updatedAt: string;
  /** The branch that the pull request is to be merged into. */
  base: string;
  /** The pull request's latest commit. */
  head: string;
}

/** An issue as the forge has it, including any hidden text. */
export interface Issue {
  number: number;
  url: string;
  title: string;
  body: string;
  author: string;
  isOpen: boolean;
  labels: string[];
  updatedAt: string;
}

/** A comment or a review, including any hidden text. */
export interface Comment {
  /** Unique among the comments and the reviews of one issue or pull request. */
  id: string;
  author: string;
  isBot?: boolean;
  body: string;
  url: string;
  createdAt: string;
  /** For a comment on a line: `src/sum.js:12`, and the diff around it. */
  place?: string;
  hunk?: string;
}

/** A CI job that has failed on a commit. */
export interface Failure {
  name: string;
  url?: string;
  /** Fetches the job's summary, and the end of its log if the forge has that. */
  readOutput(): Promise<string>;
}

/** Who added a label to an issue, and when. */
export interface Labelling {
  by: string;
  at: string;
  /** Whether the issue's title or text has changed since, or may have. */
  isEditedSince: boolean;
  /** Who last reopened the issue, and when. */
  reopened?: { by: string; at: string };
}
