import { formatUsd, plural } from '@ci/schema/internal';
import type { VNode } from 'preact';
import type { Summary, Update } from '../src/model.js';
import { formatDate } from './format.js';
import { Command, Section } from './frame.js';
import { Badge, Reason, statusOf } from './status.js';

const isLive = ({ standing }: Summary): boolean =>
  ['running', 'waiting', 'paused'].includes(standing);

export function Home({
  project,
  workspaces,
  supervisors,
}: Extract<Update, { view: 'home' }>): VNode {
  const costUsd = workspaces.reduce((sum, it) => sum + it.costUsd, 0);
  // Live runs keep their places, so that none moves away from under the pointer.
  const live = workspaces.filter(isLive).sort((a, b) => a.name.localeCompare(b.name));
  return (
    <>
      <h1 tabIndex={-1}>{project}</h1>
      {workspaces.length + supervisors.length === 0 && <Empty />}
      {workspaces.length > 0 && (
        <Section
          title="Workspaces"
          aside={
            <span class="muted">
              {live.length} live · {formatUsd(costUsd)} in all
            </span>
          }
        >
          <ul class="card rows">
            {[...live, ...workspaces.filter((it) => !isLive(it))].map((it) => (
              <WorkspaceRow key={it.name} {...it} />
            ))}
          </ul>
        </Section>
      )}
      {supervisors.length > 0 && (
        <Section title="Supervised terminals">
          <ul class="card rows">
            {supervisors.map(({ name, state, detail, tasks, events }) => (
              <li key={name}>
                <a class="row" href={`#/supervisor/${name}`}>
                  <Badge status={state} />
                  <span class="what">
                    <strong>{name}</strong>
                    <span class="muted">{detail || tasks?.next}</span>
                  </span>
                  <span class="facts muted">
                    <span>
                      {tasks ? `${tasks.done} of ${plural(tasks.total, 'task')}` : 'No task list'}
                    </span>
                    <span>{events[0] && formatDate(Date.parse(events[0].time) || 0)}</span>
                  </span>
                </a>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function WorkspaceRow({
  name,
  kind,
  standing,
  isVerified,
  reason,
  stepsDone,
  stepCount,
  attempts,
  costUsd,
  updatedAt,
}: Summary): VNode {
  const progress =
    kind === 'goal'
      ? plural(attempts, 'iteration')
      : `${stepsDone} of ${plural(stepCount, kind === 'plan' ? 'phase' : 'step')}`;
  return (
    <li>
      <a class="row" href={`#/workspace/${name}`}>
        <Badge status={statusOf({ standing, isVerified })} />
        <span class="what">
          <strong>{name}</strong>
          <span class="muted">
            <Reason text={reason} />
          </span>
        </span>
        <span class="facts muted">
          <span>{stepCount > 0 && `${progress} · ${formatUsd(costUsd)}`}</span>
          <span>{formatDate(updatedAt)}</span>
        </span>
      </a>
    </li>
  );
}

function Empty(): VNode {
  return (
    <div class="card padded empty">
      <h2>Nothing has run here yet</h2>
      <p class="muted">Start something in a terminal, and it shows up on this page.</p>
      <h3>Work on a goal until a check proves it</h3>
      <Command text={'claude-iterate run fix --prompt "Make the tests pass" --check "npm test"'} />
      <h3>Run a plan's phases side by side</h3>
      <Command text="claude-iterate plan run PLAN.md --parallel 3" />
      <h3>Keep an interactive Claude Code going</h3>
      <Command text="claude-iterate supervise" />
    </div>
  );
}
