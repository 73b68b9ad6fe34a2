import type { OnProgress } from '@ci/archive';
import { formatBytes } from '@ci/schema';
import { isTerminal, STDERR, write } from './descriptor.js';

const CLEAR_LINE = '\r\x1b[K';

/** The time between two updates. Work that ends sooner than this shows no progress at all. */
const INTERVAL_MS = { terminal: 200, pipe: 2000 };

/**
 * Shows the progress of long work on standard error: in place in a terminal, or else line by line.
 */
export async function withProgress<Result>(
  label: string,
  work: (onProgress: OnProgress) => Promise<Result>,
): Promise<Result> {
  const inPlace = isTerminal(STDERR);
  let shownAt = Date.now();
  try {
    return await work((done, total) => {
      if (Date.now() - shownAt < (inPlace ? INTERVAL_MS.terminal : INTERVAL_MS.pipe)) return;
      shownAt = Date.now();
      const line = `  ${label} ${Math.floor((100 * done) / total)}% (${formatBytes(done)} of ${formatBytes(total)})`;
      write(STDERR, inPlace ? CLEAR_LINE + line : `${line}\n`);
    });
  } finally {
    if (inPlace) write(STDERR, CLEAR_LINE);
  }
}
