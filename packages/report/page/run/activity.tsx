import { formatDuration } from '@ci/schema';
import { RUN_KINDS } from '@ci/schema/internal';
import type { VNode } from 'preact';
import type { Entry, Overview } from '../../src/model.js';
import { formatRecent, sentence } from '../format.js';
import { Section } from '../frame.js';
import { Badge, statusOfEntry } from '../status.js';

const MAX_LINES = 8;

/** What a live run is doing this moment. */
export function Activity({
  overview: { steps, activity, kind },
  entries,
  now,
}: {
  overview: Overview;
  entries: Entry[];
  now: number;
}): VNode | null {
  const open = entries
    .filter((it) => it.kind === 'attempt' || it.kind === 'wait')
    .filter(({ to }) => to === undefined);
  if (open.length + activity.length === 0) return null;
  return (
    <Section title="Now">
      <div class="card">
        <ul class="rows">
          {open.map((it) => (
            <li class="row" key={`${it.kind} ${it.step}`}>
              <Badge status={it.kind === 'attempt' ? 'running' : statusOfEntry(it)} />
              <span class="what">
                <strong>{steps.find(({ key }) => key === it.step)?.name ?? 'The whole run'}</strong>
                <span class="muted">
                  {it.kind === 'wait'
                    ? sentence(it.reason)
                    : (it.doing ??
                      (it.agentUntil
                        ? 'Checking the work'
                        : `${it.agent ?? 'The agent'} is working`))}
                </span>
              </span>
              <span class="facts muted">
                {formatDuration(Math.round((now - it.from) / 1000) * 1000)}
              </span>
            </li>
          ))}
        </ul>
        {activity.length > 0 && (
          <ol class="feed" aria-label="Latest activity">
            {activity.slice(-MAX_LINES).map(({ time, step, kind: sort, text }, index) => (
              <li key={index}>
                <time>{formatRecent(time)}</time>
                <span>
                  {RUN_KINDS[kind].hasManySteps && <span class="muted">[{step}] </span>}
                  {sort === 'tool' ? <code>{text}</code> : text}
                </span>
              </li>
            ))}
          </ol>
        )}
      </div>
    </Section>
  );
}
