import { formatCost, formatDuration } from '@ci/schema';
import { RUN_KINDS } from '@ci/schema/internal';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Attempt, Entry, Overview, Remark, Wait } from '../../src/model.js';
import { formatClock, formatDayAndClock, sentence } from '../format.js';
import { Section } from '../frame.js';
import type { Loaders } from '../loaders.js';
import { Badge, Reason, statusOfEntry } from '../status.js';
import { AttemptDetails } from './attempt-details.js';

/** What the reader has picked: one entry, or the step to list. */
export interface Focus {
  index?: number;
  step?: string;
}

interface Props {
  overview: Overview;
  entries: Entry[];
  focus: Focus;
  onFocus: (focus: Focus) => void;
  loaders: Loaders;
  /** Whether the run has lasted into another day. */
  hasDates: boolean;
}

/**
 * Up to this many entries, all details are rendered at once, so that the browser's search finds
 * them.
 */
const MAX_EAGER_ENTRIES = 40;
/** Only this many rows are shown at first. A button shows the earlier ones. */
const INITIAL_ROWS = 100;

export function Attempts({
  overview: { steps, kind, evidence },
  entries,
  focus,
  onFocus,
  loaders,
  hasDates,
}: Props): VNode {
  const [onlyTrouble, setOnlyTrouble] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const [latest] = useState(() =>
    entries.findLastIndex((it) => it.kind === 'attempt' && it.number && it.to),
  );
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (focus.index === undefined && focus.step === undefined) return;
    const row = list.current?.querySelector(
      focus.index === undefined ? 'li' : `[data-index="${focus.index}"]`,
    );
    row?.querySelector('details')?.setAttribute('open', '');
    row?.querySelector('summary')?.focus({ preventScroll: true });
    (row ?? list.current)?.scrollIntoView({ block: 'start' });
  }, [focus]);

  const names = new Map(steps.map(({ key, name }) => [key, name]));
  const unverified = new Set(evidence.flatMap((it) => (it.isVerified ? [] : it.step)));
  const isWanted = (entry: Entry, index: number): boolean =>
    index === focus.index ||
    ((!focus.step || ('step' in entry && entry.step === focus.step)) &&
      (!onlyTrouble || isTrouble(entry, unverified)));
  const wanted = entries
    .flatMap((entry, index) =>
      entry.kind !== 'start' && isWanted(entry, index) ? { entry, index } : [],
    )
    .reverse();
  const shown = wanted.filter(
    ({ index }, at) => showsAll || at < INITIAL_ROWS || index === focus.index,
  );
  const rows = shown.map(({ entry, index }) => {
    const name =
      !RUN_KINDS[kind].hasManySteps || !('step' in entry)
        ? undefined
        : (names.get(entry.step ?? '') ?? ('name' in entry ? entry.name : undefined));
    return (
      <Row
        key={`${index} ${entry.from}`}
        {...{ index, entry, name, loaders, hasDates }}
        isOpen={index === latest}
        isEager={entries.length <= MAX_EAGER_ENTRIES}
      />
    );
  });

  const filters = (
    <span class="filters muted">
      {focus.step && (
        <button type="button" onClick={() => onFocus({})}>
          {names.get(focus.step)} · Show all
        </button>
      )}
      <label>
        <input
          type="checkbox"
          checked={onlyTrouble}
          onChange={() => setOnlyTrouble(!onlyTrouble)}
        />{' '}
        Only what went wrong
      </label>
    </span>
  );
  return (
    <Section title={`${RUN_KINDS[kind].attempts}, latest first`} aside={filters}>
      <ol class="card rows attempts" ref={list}>
        {rows.length > 0 ? rows : <li class="row muted">There are none.</li>}
      </ol>
      {shown.length < wanted.length && (
        <button type="button" class="more" onClick={() => setShowsAll(true)}>
          Show {wanted.length - shown.length} earlier
        </button>
      )}
    </Section>
  );
}

function isTrouble(entry: Entry, unverified: Set<string>): boolean {
  if (entry.kind !== 'attempt') return entry.kind !== 'note';
  return (
    !['done', 'progress', 'running'].includes(entry.result) ||
    (entry.result === 'done' && unverified.has(entry.step)) ||
    entry.denials.length > 0 ||
    entry.checks.some((it) => !it.passed)
  );
}

interface RowProps extends Pick<Props, 'loaders' | 'hasDates'> {
  index: number;
  entry: Attempt | Wait | Remark;
  /** The name of the entry's step, if the run has several steps. */
  name?: string;
  isOpen: boolean;
  isEager: boolean;
}

const Row = memo(function Row({
  index,
  entry,
  name,
  isOpen,
  isEager,
  loaders,
  hasDates,
}: RowProps): VNode {
  const [wasOpened, setOpened] = useState(isOpen);
  const time =
    'to' in entry && entry.to !== undefined
      ? 'isTimeUnknown' in entry
        ? 'time unknown'
        : formatDuration(entry.to - entry.from)
      : undefined;
  const cost =
    entry.kind === 'attempt' &&
    entry.number &&
    !entry.isCommand &&
    time &&
    (entry.isCostUnknown ? 'cost unknown' : formatCost(entry));
  const facts = (
    <span class="facts muted">
      <span>{[time, cost].filter(Boolean).join(' · ')}</span>
      <time>{(hasDates ? formatDayAndClock : formatClock)(entry.from)}</time>
    </span>
  );
  if (entry.kind !== 'attempt') {
    return (
      <li class="row aside" data-index={index}>
        <Badge status={entry.kind === 'wait' ? statusOfEntry(entry) : entry.kind} />
        <span class="what prose">
          {entry.kind !== 'wait'
            ? entry.text
            : name
              ? `${name}: ${entry.reason}`
              : sentence(entry.reason)}
        </span>
        {facts}
      </li>
    );
  }
  const title = entry.number
    ? name
      ? `attempt ${entry.number}`
      : `iteration ${entry.number}`
    : 'checked again';
  return (
    <li data-index={index}>
      <details open={isOpen} onToggle={() => setOpened(true)}>
        <summary class="row">
          <Badge status={entry.result} />
          <span class="what">
            <strong>
              {name ? (
                <>
                  {name}
                  <span class="muted">, {title}</span>
                </>
              ) : (
                sentence(title)
              )}
            </strong>
            <span class="muted">{entry.doing ?? <Reason text={entry.reason} />}</span>
          </span>
          {facts}
        </summary>
        {(wasOpened || isEager) && (
          <AttemptDetails attempt={entry} index={index} loaders={loaders} />
        )}
      </details>
    </li>
  );
});
