import { formatNumber } from '@ci/schema/internal';
import type { VNode } from 'preact';
import type { SearchView } from '../../src/model.js';
import { Section } from '../frame.js';

interface Props {
  search: SearchView;
  onPick: (attempt: number) => void;
}

/** A dot for each try, and a line for the branch's number. A try that was never measured is a cross on the upper edge. */
export function NumberChart({ search, onPick }: Props): VNode {
  const { direction, command, target, first, tries, standing, measuring } = search;
  const [least, most] = rangeOf(search);
  const yOf = (value: number): number =>
    Math.min(100, Math.max(0, (100 * (most - value)) / (most - least)));
  const xOf = (attempt: number): number => (100 * attempt) / ((tries.at(-1)?.attempt ?? 0) + 1);
  const steps = tries.flatMap(({ isKept, attempt, comparison }) =>
    isKept && comparison ? `H${xOf(attempt)}V${yOf(comparison.after)}` : [],
  );
  const legend = (
    <span class="legend muted">
      <span>
        <i class="try kept" /> Kept
      </span>
      <span>
        <i class="try" /> Dropped
      </span>
      <span>
        <i class="try unmeasured" /> Not measured
      </span>
    </span>
  );
  return (
    <Section title="The number" aside={legend}>
      <div class="card padded">
        <p>
          <code>{command}</code> is to {direction === 'minimize' ? 'fall' : 'rise'}
          {target !== undefined && ` to ${target}`}: <strong>{standing}</strong>.{' '}
          <span class="muted">{measuring}.</span>
        </p>
        <div class="cost number">
          <div class="amounts muted" aria-hidden="true">
            {[most, (most + least) / 2, least].map((it) => (
              <span key={it}>{formatNumber(it)}</span>
            ))}
          </div>
          <div class="plot">
            <svg
              viewBox="0 0 100 100"
              preserveAspectRatio="none"
              role="img"
              aria-label={`The number by try: ${standing}`}
            >
              <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
              {target !== undefined && <path class="target" d={`M0 ${yOf(target)}H100`} />}
              {tries.map(
                ({ attempt, comparison: { before = 0, interval } = {} }) =>
                  interval && (
                    <path
                      key={attempt}
                      class="interval"
                      d={`M${interval.map((it) => `${xOf(attempt)} ${yOf(before + it)}`).join('L')}`}
                    />
                  ),
              )}
              <path class="line" d={`M0 ${yOf(first)}${steps.join('')}H100`} />
            </svg>
            {tries.map(({ attempt, idea, isKept, result, comparison }) => {
              const label = `Try ${attempt}, ${isKept ? 'kept' : 'dropped'}: ${idea} (${result})`;
              return (
                <button
                  key={attempt}
                  type="button"
                  title={label}
                  aria-label={label}
                  style={{
                    left: `${xOf(attempt)}%`,
                    top: `${comparison ? yOf(comparison.after) : 0}%`,
                  }}
                  onClick={() => onPick(attempt)}
                >
                  <i class={`try ${isKept ? 'kept' : comparison ? '' : 'unmeasured'}`} />
                </button>
              );
            })}
          </div>
          <span />
          <div class="ends muted" aria-hidden="true">
            <span>Start</span>
            <span>{tries.length > 0 && `Try ${tries.at(-1)?.attempt}`}</span>
          </div>
        </div>
      </div>
    </Section>
  );
}

/** The range of the axis. A try that is far off stands at its edge, so that it does not flatten the rest. */
function rangeOf({ first, best, target = best, tries }: SearchView): [least: number, most: number] {
  const [low, high] = [Math.min(first, best, target), Math.max(first, best, target)];
  const room = Math.max(high - low, Math.abs(high) / 10) || 1;
  const values = [low, high, ...tries.flatMap(({ comparison }) => comparison?.after ?? [])];
  const [least, most] = [
    Math.max(Math.min(...values), low - room),
    Math.min(Math.max(...values), high + room),
  ];
  const margin = (most - least || room) / 10;
  return [least >= 0 ? Math.max(0, least - margin) : least - margin, most + margin];
}
