import { clip, type JournalEvent } from '@ci/schema';
import { mapFreeText } from '@ci/schema/internal';
import type { HeldJob } from './held-job.js';
import type { JobIo } from './slot-places.js';

const MAX_ACTIVITY_LENGTH = 10_000;

const NAMES_ITS_WORKER = new Set<JournalEvent['type']>([
  'baseline.checked',
  'attempt.started',
  'agent.finished',
  'check.finished',
  'review.started',
  'review.finished',
]);

/**
 * Sends a job's events and activity as messages. The coordinator does not know this machine's
 * secrets, so they are masked here.
 */
export function createJobIo(
  job: HeldJob,
  { name, clean }: { name: string; clean: (text: string) => string },
): JobIo {
  return {
    signal: job.signal,
    emit(untimed) {
      const worker = NAMES_ITS_WORKER.has(untimed.type) ? { worker: name } : {};
      const event = { ...untimed, ...worker, time: new Date().toISOString() } as JournalEvent;
      job.send({ kind: 'event', event: mapFreeText(event, clean) });
    },
    onActivity({ kind, text }) {
      const cleaned =
        kind === 'prompt'
          ? clean(text)
          : clip(clean(text.slice(0, 2 * MAX_ACTIVITY_LENGTH)), MAX_ACTIVITY_LENGTH);
      job.send({ kind: 'activity', activity: { kind, text: cleaned } });
    },
    onHiddenOutput: (command, output) => job.send({ kind: 'hidden', command, output }),
  };
}
