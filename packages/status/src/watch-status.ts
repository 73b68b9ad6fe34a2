import type { Claim } from '@ci/schema';
import { readStatusFile } from './status-file.js';
import { type Watcher, watchFiles } from './watch-files.js';

/** Which changes of a status file to report, and the callbacks that receive them. */
export interface WatchOptions {
  /** How long the file must stay unchanged before a change is reported. */
  debounceMs: number;
  /** Whether to ignore a change that leaves the claim's content the same, such as a new timestamp. */
  onlyMeaningful: boolean;
  onChange: (claim: Claim) => void;
  onError: (error: unknown) => void;
}

/** Watches a status file from this moment on. `close` reports a change that is still pending. */
export function watchStatusFile(path: string, options: WatchOptions): Watcher {
  const contentKeyOf = (claim: Claim | undefined): string => {
    const { complete, progress, summary, phase, blockers } = claim ?? {};
    return JSON.stringify(
      options.onlyMeaningful ? [complete, progress, summary, phase, blockers] : [claim],
    );
  };
  let latest = readStatusFile(path).claim;
  let lastReported = contentKeyOf(latest);
  let timer: NodeJS.Timeout | undefined;

  // The file is read at once, because the runner removes a used claim before the next attempt.
  function readLatest(): void {
    latest = readStatusFile(path).claim ?? latest;
    clearTimeout(timer);
    timer = setTimeout(reportChange, options.debounceMs);
  }

  function reportChange(): void {
    clearTimeout(timer);
    if (!latest || contentKeyOf(latest) === lastReported) return;
    lastReported = contentKeyOf(latest);
    options.onChange(latest);
  }

  const watcher = watchFiles([path], readLatest, options.onError);
  return {
    async close() {
      await watcher.close();
      readLatest();
      reportChange();
    },
  };
}
