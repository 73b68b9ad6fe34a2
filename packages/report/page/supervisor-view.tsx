import { plural } from '@ci/schema';
import type { VNode } from 'preact';
import type { SupervisorInfo } from '../src/model.js';
import { Controls } from './controls.js';
import { formatRecent, sentence } from './format.js';
import { Section } from './frame.js';
import { Headline } from './status.js';

export function SupervisorView({ supervisor }: { supervisor: SupervisorInfo }): VNode {
  const { name, isLive, state, detail, safeToType, tasks, screen, events } = supervisor;
  const typing = safeToType
    ? 'Its prompt is empty, so it can be sent a message.'
    : 'It cannot be sent a message just now.';
  return (
    <>
      <div class="card padded">
        <Headline status={state} name={name} reason={sentence(detail) || typing} />
        {tasks ? (
          <div class="tasks">
            <progress value={tasks.done} max={tasks.total || 1} aria-label="Tasks ticked" />
            <p>
              {tasks.done} of {plural(tasks.total, 'task')} ticked in <code>{tasks.file}</code>
              {tasks.next && <span class="muted"> · Next: {tasks.next}</span>}
            </p>
          </div>
        ) : (
          <p class="muted">With no task list, it recovers from stops and never nudges.</p>
        )}
        {isLive && (
          <Controls
            isLive
            statusKey={state}
            target={{ supervisor: name }}
            can={{ pause: false, resume: false, stop: true }}
          />
        )}
      </div>
      {screen.length > 0 && (
        <Section title="Screen">
          <pre class="card screen" tabIndex={0}>
            {screen
              .join('\n')
              .replace(/\n{3,}/g, '\n\n')
              .trimEnd()}
          </pre>
        </Section>
      )}
      <Section title="Log" aside={<span class="muted">Latest first</span>}>
        <ol class="card feed">
          {events.toReversed().map(({ type, time, message }) => (
            <li key={time + message} class={type === 'state.changed' ? 'muted' : undefined}>
              <time>{formatRecent(time)}</time>
              <span>
                {type === 'alert' ? (
                  <strong class="warn">Alert: {message}</strong>
                ) : (
                  sentence(message)
                )}
              </span>
            </li>
          ))}
        </ol>
      </Section>
    </>
  );
}
