import { formatUsd, plural } from '@ci/schema';
import { RUN_KINDS } from '@ci/schema/internal';
import type { VNode } from 'preact';
import type { Standing, Summary, SupervisorInfo, Update } from '../src/model.js';
import { useStoredState } from './browser-state.js';
import { formatDate, reasonOf } from './format.js';
import { Command, Section } from './frame.js';
import { appearanceOf, Badge, Reason, statusOf } from './status.js';

const GROUPS = { stuck: 'Needs you', live: 'Live', rest: 'Done or not run' };

type Group = keyof typeof GROUPS;

/** One row of the list. */
interface ListItem {
  group: Group;
  /** The text that the search box matches. */
  words: string[];
  row: VNode;
}

const LIVE: Standing[] = ['running', 'waiting', 'paused'];
const AT_REST: Standing[] = ['completed', 'pending', 'skipped'];

export function Home({
  project,
  workspaces,
  supervisors,
}: Extract<Update, { view: 'home' }>): VNode {
  const [filter, setFilter] = useStoredState('filter');
  const [search, setSearch] = useStoredState('search');
  // Live runs are sorted by name instead of by time, so that a row does not move away from under
  // the pointer.
  const live = workspaces
    .filter((it) => LIVE.includes(it.standing))
    .sort((a, b) => a.name.localeCompare(b.name));
  const all = [
    ...supervisors.map(listSupervisor),
    ...[...live, ...workspaces.filter((it) => !live.includes(it))].map(listWorkspace),
  ];
  const terms = search.toLowerCase().split(/\s+/);
  const found = all.filter(({ words }) =>
    terms.every((it) => words.join(' ').toLowerCase().includes(it)),
  );
  const countOf = (group: string): number =>
    all.filter((it) => group === '' || it.group === group).length;
  const sections = Object.entries(GROUPS).flatMap(([group, title]) => {
    const rows = found.filter((it) => it.group === group && [group, ''].includes(filter));
    return rows.length > 0 ? { title, rows } : [];
  });
  const costUsd = workspaces.reduce((sum, it) => sum + it.costUsd, 0);
  const stuck = countOf('stuck');

  return (
    <>
      <div>
        <h1 tabIndex={-1}>{project}</h1>
        {all.length > 0 && (
          <p class="muted" role="status">
            {stuck > 0 ? (
              <strong class="warn">
                {stuck} need{stuck === 1 && 's'} you
              </strong>
            ) : (
              'Nothing needs you'
            )}{' '}
            · {live.length + supervisors.filter((it) => it.isLive).length} live ·{' '}
            {formatUsd(costUsd)} in all
          </p>
        )}
      </div>
      {all.length === 0 ? (
        <Empty />
      ) : (
        <search class="finder">
          <input
            type="search"
            aria-label="Search the runs"
            placeholder="Search by name, status or reason"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          {Object.entries({ '': 'All', ...GROUPS }).map(([group, title]) => (
            <button
              key={group}
              type="button"
              aria-pressed={filter === group}
              onClick={() => setFilter(group)}
            >
              {title} <span class="count">{countOf(group)}</span>
            </button>
          ))}
        </search>
      )}
      {sections.map(({ title, rows }) => (
        <Section key={title} title={title}>
          <ul class="card rows runs">{rows.map(({ row }) => row)}</ul>
        </Section>
      ))}
      {all.length > 0 && sections.length === 0 && <p class="card padded muted">No run matches.</p>}
    </>
  );
}

function listWorkspace(summary: Summary): ListItem {
  const { name, kind, standing, reason, attention } = summary;
  return {
    group: attention
      ? 'stuck'
      : LIVE.includes(standing)
        ? 'live'
        : AT_REST.includes(standing)
          ? 'rest'
          : 'stuck',
    words: [name, kind, attention ?? reason, appearanceOf(statusOf(summary)).label],
    row: <WorkspaceRow key={name} {...summary} />,
  };
}

function listSupervisor({ name, isLive, state, detail, tasks, events }: SupervisorInfo): ListItem {
  // Users end their own terminal sessions, so a session that has merely ended needs no attention.
  const isStuck = isLive
    ? state === 'input-waiting'
    : !['completed', 'exited', 'interrupted'].includes(state);
  const row = (
    <li key={`supervisor ${name}`}>
      <a class="row" href={`#/supervisor/${name}`}>
        <Badge status={state} />
        <span class="what">
          <strong>
            {name} <span class="tag">supervised terminal</span>
          </strong>
          <span class="muted">{detail || tasks?.next}</span>
        </span>
        <span class="facts muted">
          <span>{tasks ? `${tasks.done} of ${plural(tasks.total, 'task')}` : 'No task list'}</span>
          <span>{events[0] && formatDate(Date.parse(events[0].time) || 0)}</span>
        </span>
      </a>
    </li>
  );
  const words = [name, 'supervised terminal', detail, appearanceOf(state).label];
  return { group: isStuck ? 'stuck' : isLive ? 'live' : 'rest', words, row };
}

function WorkspaceRow({
  name,
  kind,
  standing,
  isVerified,
  reason,
  attention,
  waitingUntil,
  stepsDone,
  stepCount,
  attempts,
  costUsd,
  updatedAt,
}: Summary): VNode {
  const { step, attempt, hasManySteps } = RUN_KINDS[kind];
  const progress = hasManySteps
    ? `${stepsDone} of ${plural(stepCount, step)}`
    : plural(attempts, attempt);
  return (
    <li>
      <a class="row" href={`#/workspace/${name}`}>
        <Badge status={statusOf({ standing, isVerified })} />
        <span class="what">
          <strong>{name}</strong>
          <span class="muted">
            <Reason text={attention ?? reasonOf({ reason, waitingUntil })} />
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
