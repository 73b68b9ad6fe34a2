/** `owner` is an administrator, `writer` may push and has the token that runs use, and `stranger` may only read. */
export type User = 'owner' | 'writer' | 'stranger';

export const LABEL = 'agent';

interface SitePull {
  number: number;
  title: string;
  body: string;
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
  comment(user: User, number: number, body: string): Promise<void>;
  /** Asks for changes, with a comment on the first line of a file. */
  review(
    user: User,
    number: number,
    review: { body: string; path: string; onLine: string },
  ): Promise<void>;
  failCi(commit: string, job: string, output: string): Promise<void>;
  squash(number: number): Promise<void>;
  pulls(): Promise<SitePull[]>;
  comments(number: number): Promise<string[]>;
}
