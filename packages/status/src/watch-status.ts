import type { Claim } from '@ci/schema';
import { readStatusFile } from './status-file.js';
import { type Watcher, watchFiles } from './watch-files.js';

/** Which changes to tell of, and whom. */
export interface WatchOptions {
  /** How long the file must rest before a change is told. */
  debounceMs: number;
  /** Passes over a change that leaves what the claim says as it was. */
  onlyMeaningful: boolean;
  onChange: (claim: Claim) => void;
  onError: (error: unknown) => void;
}

/** Watches a status file from this moment on. `close` tells of a change that is still pending. */
export function watchStatusFile(path: string, options: WatchOptions): Watcher {
  const gistOf = (claim: Claim | undefined): string => {
    const { complete, progress, summary, phase, blockers } = claim ?? {};
    return JSON.stringify(
      options.onlyMeaningful ? [complete, progress, summary, phase, blockers] : [claim],
    );
  };
  let latest = readStatusFile(path).claim;
  let told = gistOf(latest);
  let timer: NodeJS.Timeout | undefined;

  // It is read at once, because the runner removes a spent claim before the next attempt.
  function look(): void {
    latest = readStatusFile(path).claim ?? latest;
    clearTimeout(timer);
    timer = setTimeout(tell, options.debounceMs);
  }

  function tell(): void {
    clearTimeout(timer);
    if (!latest || gistOf(latest) === told) return;
    told = gistOf(latest);
    options.onChange(latest);
  }

  const watcher = watchFiles([path], look, options.onError);
  return {
    async close() {
      await watcher.close();
      look();
      tell();
    },
  };
}
