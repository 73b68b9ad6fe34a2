import type { Concern } from '@ci/schema';

/** The files that some work has changed, and a way to read any file with and without that work. */
export interface Change {
  changed: string[];
  /** `before` and `after` return undefined if there is no such file. */
  before(this: void, path: string): Promise<string | undefined>;
  after(this: void, path: string): Promise<string | undefined>;
}

/** One changed file. `before` or `after` is undefined if the file does not exist on that side. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

/** A change, divided into tests, the files that define the checks, and code. */
export interface Division {
  tests: FileChange[];
  /** The files in which the change alters what a check runs. A test may be one of them. */
  definitions: (FileChange & { concern?: Concern })[];
  /** The paths of all other files. */
  code: string[];
  /** Those of the other files that are in a programming language. */
  sources: FileChange[];
}
