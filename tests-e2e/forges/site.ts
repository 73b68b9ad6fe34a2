/** `owner` is an administrator, `writer` may push and has the token that runs use, and `stranger` may only read. */
export type User = 'owner' | 'writer' | 'stranger';

export const LABEL = 'agent';

interface SitePull {
  number: number;
  title: string;
  body: string;
  base: string;
  isDraft: boolean;
}

/** A new, empty repository on a forge, and what people do there. */
export interface Site {
  port: number;
  repo: string;
  tokens: Record<User, string>;
  openIssue(user: User, title: string, body: string): Promise<number>;
  editIssue(user: User, number: number, body: string): Promise<void>;
  label(number: number, isOn?: boolean): Promise<void>;
  /** Closes an issue or a pull request. */
  close(number: number): Promise<void>;
  reopen(number: number): Promise<void>;
  /** Links an issue to one that it depends on. */
  dependOn(number: number, blocker: number): Promise<void>;
  editPull(
    number: number,
    changes: { title?: string; body?: string; isDraft?: true },
  ): Promise<void>;
  comment(user: User, number: number, body: string): Promise<void>;
  /** Asks for changes, or approves, with a comment on the first line of a file. */
  review(
    user: User,
    number: number,
    review: { body: string; path: string; onLine: string; approves?: boolean },
  ): Promise<void>;
  failCi(commit: string, job: string, output: string): Promise<void>;
  squash(number: number): Promise<void>;
  pulls(): Promise<SitePull[]>;
  comments(number: number): Promise<string[]>;
}
