import { basename } from 'node:path';
import { statIfPresent } from '@ci/files';
import { kindOfSecretFile, type Secrets } from '@ci/files/internal';
import {
  type ChangedFile,
  findHeldTexts,
  listHeldBlobs,
  MAX_NEW_FILE_BYTES,
  readChangedFiles,
  type Versions,
} from '@ci/git/internal';
import type { GateFinding } from '@ci/schema';
import { matcherOfAny } from './path-patterns.js';
import { type AddedSecret, findAddedSecrets, REMOVED } from './secrets-in-change.js';

/** A finding, with what it is about: a secret within the file, or else the whole file. It is never recorded. */
export interface Stop extends GateFinding {
  secret?: AddedSecret;
  blob?: string;
}

const MIB = 1024 * 1024;
const MAX_FINDINGS = 20;
const MAX_PER_FILE = 3;

/** Keeps secrets, new env and key files, and huge files from landing. What the base already held does not count. */
export class Gate {
  readonly secrets: Secrets;
  readonly #isAllowed: (path: string) => boolean;

  constructor(secrets: Secrets, allowLand: string[]) {
    this.secrets = secrets;
    this.#isAllowed = matcherOfAny(allowLand);
  }

  /**
   * What may not land of the change between two trees. `unheld` are the absolute paths of files that are left out
   * when the base is searched for a secret.
   */
  async screen(versions: Versions, unheld: string[] = []): Promise<Stop[]> {
    const stops: Stop[] = [];
    await readChangedFiles(versions, MAX_NEW_FILE_BYTES, (file) => {
      for (const stop of this.screenFile(file)) stops.push(stop);
    });
    if (stops.length === 0) return [];
    const [texts, blobs] = await Promise.all([
      findHeldTexts(versions, [...new Set(stops.flatMap((it) => formsOf(it).flat()))], unheld),
      stops.some(({ blob }) => blob) ? listHeldBlobs(versions) : undefined,
    ]);
    return stops.filter(
      (it) => !blobs?.has(it.blob ?? '') && !isHeld(it, (line) => texts.has(line)),
    );
  }

  /** Learns the values in the ignored env files that an agent has written at the top of `root` since that time. */
  learnFromAgent(root: string, { since, changed }: { since: number; changed: string[] }): void {
    this.secrets.learnTopEnvFiles(
      root,
      (path) => (statIfPresent(path)?.mtimeMs ?? 0) >= since && !changed.includes(basename(path)),
    );
  }

  /** What may not land of one file, whatever the base holds. */
  screenFile(file: ChangedFile): Stop[] {
    const { path, isNew, blob, excessBytes } = file;
    const added = findAddedSecrets(file, this.secrets);
    const inName = this.secrets.findValues(path);
    const stops = added.map((secret) => ({
      path,
      line: secret.line,
      reason: `holds ${secret.what}`,
      secret,
    }));
    // An allowed file still may not land with the mark of a secret that was taken out of it.
    if (this.#isAllowed(path)) return stops.filter(isMark);
    const kind = isNew && kindOfSecretFile(path);
    if (excessBytes) return [{ path, blob, reason: `has ${Math.ceil(excessBytes / MIB)} MiB` }];
    if (kind) return [{ path, blob, reason: `is a new ${kind} file` }];
    return [
      ...(isNew ? inName : []).map(({ start, end, what, plain }) => ({
        path,
        reason: `is named with ${what}`,
        secret: { what, plain, text: path.slice(start, end) },
      })),
      ...stops,
    ];
  }
}

/** Whether a stop is for the mark that the runner left in place of a secret. */
export function isMark({ secret }: Stop): boolean {
  return secret?.text === REMOVED;
}

/** Whether the base has each line of a stop's secret, as it is written or without its encoding. */
export function isHeld(stop: Stop, baseHas: (line: string) => boolean): boolean {
  return !isMark(stop) && formsOf(stop).some((lines) => lines.every(baseHas));
}

/** The first few stops, one for each place, as they may be recorded. */
export function toFindings(stops: Stop[]): GateFinding[] {
  const byFile = new Map<string, GateFinding[]>();
  for (const { path, line, reason, isRemoved } of stops) {
    const own = byFile.get(path) ?? [];
    if (own.length < MAX_PER_FILE && own.every((it) => it.line !== line))
      byFile.set(path, [...own, { path, line, reason, isRemoved }]);
  }
  return [...byFile.values()].flat().slice(0, MAX_FINDINGS);
}

function formsOf({ secret }: Stop): string[][] {
  return [secret?.text ?? [], secret?.plain ?? []].flat().map((it) =>
    it
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  );
}
