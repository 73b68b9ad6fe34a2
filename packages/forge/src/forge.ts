/** One repository on GitHub or Gitea. Every call can be repeated, and none of them merges. */
export interface Forge {
  /**
   * Finds out which user the token belongs to. An app's token belongs to no user.
   * @throws IterateError if the token is refused, or may not push and open pull requests.
   */
  checkAccess(): Promise<{ user?: string; defaultBranch: string }>;
  canWrite(user: string): Promise<boolean>;

  /**
   * The open pull request of one of the repository's own branches, or else that branch's latest
   * one.
   */
  findPullRequest(branch: string): Promise<PullRequest | undefined>;
  /**
   * Opens a pull request for the branch, or updates the open one. An update keeps the title and the
   * base.
   */
  putPullRequest(wanted: PullRequestDraft): Promise<PullRequest>;
  /** A pull request's reviews and line comments. Approvals and pending reviews are left out. */
  listReviewComments(pullRequest: number): Promise<Comment[]>;
  listFailures(commit: string): Promise<Failure[]>;

  /** @throws IterateError if there is no such issue, or the number is a pull request's. */
  readIssue(number: number): Promise<Issue>;
  /** The open issues that have the label, oldest first. */
  listIssues(label: string): Promise<Issue[]>;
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
interface Labelling {
  by: string;
  at: string;
  /** Whether the issue's title or text has changed since, or may have. */
  isEditedSince: boolean;
}
