import { formatDuration } from '@ci/schema';
import type { VNode } from 'preact';
import type { Attempt, Entry, Step, Wait } from '../../src/model.js';
import { Section } from '../frame.js';
import { appearanceOf, Icon, statusOfEntry } from '../status.js';
import type { Scale } from './scale.js';

interface Props {
  steps: Step[];
  entries: Entry[];
  scale: Scale;
  onPick: (index: number) => void;
}

/**
 * Bar widths, in per cent of the timeline. A bar below the first has no icon, and bars below the
 * second are merged with their neighbours.
 */
const MIN_ICON_WIDTH = 2;
const MIN_BAR_WIDTH = 0.5;

const STAGES = { checking: 'Being checked', queued: 'Waiting to land' };

/**
 * One entry or, with `last`, a series of entries that share a status and are each too narrow to
 * see.
 */
interface Bar {
  index: number;
  entry: Attempt | Wait;
  last?: Attempt | Wait;
}

export function Timeline({ steps, entries, scale, onPick }: Props): VNode {
  const names = new Map(steps.map(({ key, name }) => [key, name]));
  for (const it of entries)
    if (it.kind === 'attempt' && !names.has(it.step)) names.set(it.step, it.name);
  const lanes = new Map<string | undefined, Bar[]>(
    [...names.keys(), undefined].map((key) => [key, []]),
  );
  const shown = new Set<string>();
  const stages = new Set<keyof typeof STAGES>();
  for (const [index, entry] of entries.entries()) {
    if (entry.kind !== 'attempt' && entry.kind !== 'wait') continue;
    lanes.get(entry.step)?.push({ index, entry });
    shown.add(statusOfEntry(entry));
    if (entry.kind === 'attempt') for (const { kind } of entry.stages ?? []) stages.add(kind);
  }
  const legend = [...shown].map((status) => (
    <span key={status}>
      <span class={`swatch ${status} ${appearanceOf(status).tone}`}>
        <Icon shape={appearanceOf(status).shape} />
      </span>
      {appearanceOf(status).label}
    </span>
  ));
  const stageLegend = [...stages].map((kind) => (
    <span key={kind}>
      <span class="swatch done good">
        <span class={`stage ${kind}`} />
      </span>
      {STAGES[kind]}
    </span>
  ));
  return (
    <Section
      title="Timeline"
      aside={
        <span class="legend muted">
          {legend}
          {stageLegend}
        </span>
      }
    >
      <div class="card padded timeline">
        {[...lanes]
          .filter(([, bars]) => bars.length > 0)
          .map(([key, bars]) => {
            const name = names.get(key ?? '') ?? 'The whole run';
            return (
              <div class="lane" key={key}>
                <span class="label" title={name}>
                  {name}
                </span>
                <div
                  class="track"
                  role="img"
                  aria-label={`${name}: ${bars
                    .slice(-20)
                    .map(({ entry }) => appearanceOf(statusOfEntry(entry)).label)
                    .join(', ')}`}
                >
                  {scale.restarts.map((left) => (
                    <span
                      key={left}
                      class="restart"
                      title="Started again"
                      style={{ left: `${left}%` }}
                    />
                  ))}
                  {mergeNarrowBars(bars, scale).map((bar) => barOf(bar, scale, onPick))}
                </div>
              </div>
            );
          })}
        <div class="lane">
          <span />
          <Axis scale={scale} />
        </div>
      </div>
    </Section>
  );
}

export function Axis({ scale }: { scale: Scale }): VNode {
  return (
    <div class="axis muted" aria-hidden="true">
      {[0, 1, 2, 3, 4].map((quarter) => (
        <span key={quarter}>{formatDuration((scale.durationMs * quarter) / 4)}</span>
      ))}
    </div>
  );
}

function mergeNarrowBars(bars: Bar[], scale: Scale): Bar[] {
  const isNear = (from?: number, to?: number): boolean =>
    scale.percentAt(to) - scale.percentAt(from) < MIN_BAR_WIDTH;
  const joined: Bar[] = [];
  for (const { index, entry } of bars) {
    const bar = joined.at(-1);
    const before = bar?.last ?? bar?.entry;
    if (
      bar &&
      before &&
      statusOfEntry(before) === statusOfEntry(entry) &&
      isNear(before.from, entry.to)
    )
      bar.last = entry;
    else joined.push({ index, entry });
  }
  return joined;
}

/**
 * The bars are not tab stops, because the list of attempts offers the same things to the keyboard.
 */
function barOf({ index, entry, last }: Bar, scale: Scale, onPick: Props['onPick']): VNode {
  const status = statusOfEntry(entry);
  const { label, shape, tone } = appearanceOf(status);
  const { to } = last ?? entry;
  const left = scale.percentAt(entry.from);
  const width = scale.percentAt(to) - left;
  const numbers = [entry, last].flatMap((it) => (it?.kind === 'attempt' && it.number) || []);
  const name =
    entry.kind === 'wait' ? '' : entry.number ? `Attempt ${numbers.join(' to ')}: ` : 'Checks: ';
  const title = [`${name}${label}, ${formatDuration((to ?? scale.to) - entry.from)}`, entry.reason]
    .filter(Boolean)
    .join('\n');
  return (
    <span
      class={`swatch span ${status} ${tone}`}
      style={{ left: `${left}%`, width: `${width}%` }}
      title={title}
      onClick={() => onPick(index)}
    >
      {width >= MIN_ICON_WIDTH && <Icon shape={shape} />}
      {entry.kind === 'attempt' &&
        !last &&
        width >= MIN_BAR_WIDTH &&
        stagesOf(entry, to ?? scale.to)}
    </span>
  );
}

/** Marks the parts of an attempt's bar in which its agent was no longer working. */
function stagesOf({ stages = [], from }: Attempt, to: number): VNode[] {
  const percent = (ms: number): string => `${(100 * ms) / (to - from)}%`;
  return stages.map((stage, index) => {
    const durationMs = (stages[index + 1]?.from ?? to) - stage.from;
    return (
      <span
        key={index}
        class={`stage ${stage.kind}`}
        style={{ left: percent(stage.from - from), width: percent(durationMs) }}
        title={`${STAGES[stage.kind]}, ${formatDuration(durationMs)}`}
      />
    );
  });
}
