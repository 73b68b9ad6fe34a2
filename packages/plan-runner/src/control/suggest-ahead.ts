import { inRounds } from '@ci/backlog/internal';
import { formatDuration, type RunEvent } from '@ci/schema';
import { takes } from '@ci/schema/internal';
import { isSettled, type RunState } from '@ci/status/internal';
import type { Job } from '../model/job.js';

const SLOW_CHECK_MS = 5000;
const SHORTEST_CHAIN = 3;

/**
 * Returns a listener that suggests `--ahead` for a plan that is mostly a chain, as soon as a check is known to be
 * slow: from an earlier start, from the baseline, or from its first run.
 */
export function suggestAhead(
  { settings, source }: Pick<Job, 'settings' | 'source'>,
  suggest: (message: string) => void,
): (event: RunEvent, run: RunState) => void {
  let isDecided = settings.ahead || !takes(source.kind, 'ahead');
  return (event, run) => {
    if (isDecided) return;
    const results = event.type === 'run.started' ? run.steps.flatMap((it) => it.results) : [event];
    const [durationMs] = results.flatMap((it) =>
      'passed' in it && it.durationMs >= SLOW_CHECK_MS ? it.durationMs : [],
    );
    if (durationMs === undefined) return;
    isDecided = true;
    const rounds = inRounds(run.steps, Number.POSITIVE_INFINITY, isSettled);
    if (rounds.length < Math.max(SHORTEST_CHAIN, rounds.flat().length / 2)) return;
    suggest(
      `This plan is a chain, and a check takes ${formatDuration(durationMs)}. With --ahead${settings.branch ? '' : ' from the start'}, each phase would begin while the last is being checked.`,
    );
  };
}
