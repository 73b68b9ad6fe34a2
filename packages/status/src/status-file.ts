import { readJson, writeAtomic } from '@ci/files';
import { type Claim, claimSchema, findProblems, isRecord, toIterateError } from '@ci/schema';

/** A status file's claim, or the problem with it. Both are absent when there is no file. */
export interface StatusReading {
  claim?: Claim;
  problem?: string;
}

/** Reads a status file. A broken one is an everyday event, so it never throws. */
export function readStatusFile(path: string): StatusReading {
  let json: unknown;
  try {
    json = readJson(path);
  } catch (error) {
    return { problem: toIterateError(error).message };
  }
  if (json === undefined) return {};
  // Models write null for a field that they have nothing to say in.
  const claim = isRecord(json)
    ? Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null))
    : json;
  const problems = findProblems(claimSchema, claim);
  if (problems.length > 0) return { problem: `${path} is not a status: ${problems.join('; ')}` };
  return { claim: claim as Claim };
}

/** Total minus completed, or null without a total. */
export function remainingCount(claim: Claim | undefined): number | null {
  const progress = claim?.progress;
  return progress?.total === undefined ? null : Math.max(0, progress.total - progress.completed);
}

/** Warnings about a claim that is valid but inconsistent. */
export function claimWarnings(claim: Claim): string[] {
  const { completed = 0, total = completed } = claim.progress ?? {};
  if (completed > total) return [`Progress is past its total: ${completed}/${total}`];
  if (claim.complete && completed < total) return [`Marked complete at ${completed}/${total}`];
  return [];
}

/** Replaces a status file's claim with an empty, incomplete one. */
export function clearStatusFile(path: string): void {
  const claim: Claim = { complete: false, lastUpdated: new Date().toISOString() };
  writeAtomic(path, `${JSON.stringify(claim, null, 2)}\n`, undefined, { durable: false });
}
