import type { ComponentChildren, VNode } from 'preact';
import type { Attempt, Summary, Wait } from '../src/model.js';
import { sentence } from './format.js';

const SHAPES = {
  check: 'M3.5 8.5l3 3 6-7',
  cross: 'M4 4l8 8M12 4l-8 8',
  play: 'M5.5 3.5v9l7-4.5z',
  pause: 'M6 4v8M10 4v8',
  stop: 'M4.5 4.5h7v7h-7z',
  clock: 'M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM8 5v3l2 1.5',
  alert: 'M8 3v6M8 12.4v.1',
  arrow: 'M3 8h10M9 4l4 4-4 4',
  dash: 'M4 8h8',
  circle: 'M8 3.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9z',
  bolt: 'M9 2L4 9h4l-1 5 5-7H8z',
  note: 'M3 3.5h10v7H8l-3 2.5v-2.5H3z',
  half: 'M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM8 2.5v11M8 5.5h3.5M8 8h5M8 10.5h3.5',
};

type Shape = keyof typeof SHAPES;
type Tone = 'good' | 'bad' | 'warn' | 'live' | 'plain' | 'unproven';

/** Every status has a label and a shape, so that none is shown by colour alone. */
const APPEARANCES: Record<string, [label: string, shape: Shape, tone: Tone]> = {
  completed: ['Completed', 'check', 'good'],
  unverified: ['Completed, unverified', 'check', 'unproven'],
  missing: ['Not found', 'dash', 'plain'],
  error: ['Error', 'cross', 'bad'],
  failed: ['Failed', 'cross', 'bad'],
  stalled: ['Stalled', 'dash', 'warn'],
  blocked: ['Blocked', 'alert', 'warn'],
  limit: ['Reached a limit', 'clock', 'warn'],
  interrupted: ['Interrupted', 'stop', 'plain'],
  running: ['Running', 'play', 'live'],
  waiting: ['Waiting', 'clock', 'warn'],
  paused: ['Paused', 'pause', 'warn'],
  crashed: ['Crashed', 'bolt', 'bad'],
  pending: ['Not run', 'circle', 'plain'],
  skipped: ['Skipped', 'dash', 'plain'],
  unreadable: ['Unreadable', 'alert', 'bad'],

  done: ['Done', 'check', 'good'],
  progress: ['Not done yet', 'arrow', 'live'],
  rejected: ['Rejected', 'cross', 'bad'],
  'cut-short': ['Cut short', 'stop', 'plain'],
  passed: ['Passed', 'check', 'good'],
  advisory: ['Failed, and need not pass', 'alert', 'warn'],
  note: ['Note', 'note', 'live'],
  warning: ['Warning', 'alert', 'warn'],

  working: ['Working', 'play', 'live'],
  ready: ['Ready', 'circle', 'plain'],
  idle: ['Idle', 'dash', 'plain'],
  'user-active': ['In your hands', 'note', 'live'],
  'input-waiting': ['Needs your answer', 'alert', 'warn'],
  'context-pressure': ['Context is full', 'alert', 'warn'],
  'usage-limit': ['Usage limit', 'clock', 'warn'],
  exited: ['Exited', 'stop', 'plain'],
};

export function appearanceOf(status: string): { label: string; shape: Shape; tone: Tone } {
  const [label, shape, tone] = APPEARANCES[status] ?? [status, 'circle', 'plain'];
  return { label, shape, tone };
}

export function statusOf({
  standing,
  isVerified,
}: Pick<Summary, 'standing' | 'isVerified'>): string {
  return standing === 'completed' && !isVerified ? 'unverified' : standing;
}

export function statusOfEntry(entry: Attempt | Wait): string {
  return entry.kind === 'attempt' ? entry.result : entry.step ? 'waiting' : 'paused';
}

/** Shows a reason from the runner, with the commands that it puts in backticks set as code. */
export function Reason({ text }: { text: string }): VNode {
  const parts = sentence(text).split(/`([^`]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Icon({ shape }: { shape: Shape }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={SHAPES[shape]} />
    </svg>
  );
}

export function Badge({ status }: { status: string }): VNode {
  const { label, shape, tone } = appearanceOf(status);
  return (
    <span class={`badge ${tone}`}>
      <Icon shape={shape} />
      {label}
    </span>
  );
}

/** The top of a page: the status of a run or a supervisor, and the reason for it. */
export function Headline({
  status,
  name,
  reason,
}: {
  status: string;
  name: string;
  reason: ComponentChildren;
}): VNode {
  const { label, shape, tone } = appearanceOf(status);
  return (
    <div class={`headline ${tone}`}>
      <span class="emblem">
        <Icon shape={shape} />
      </span>
      <div>
        <h1 tabIndex={-1}>
          <span class="name">{name}</span>{' '}
          <span class="outcome" role="status">
            {label}
          </span>
        </h1>
        <p>{reason}</p>
      </div>
    </div>
  );
}
