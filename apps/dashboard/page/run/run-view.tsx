import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Diff, Entry, Overview } from '../../src/model.js';
import { Activity } from './activity.js';
import { Attempts, type Focus } from './attempts.js';
import { CostChart } from './cost-chart.js';
import { Graph } from './graph.js';
import { scaleOf } from './scale.js';
import { Summary } from './summary.js';
import { Timeline } from './timeline.js';

interface Props {
  overview: Overview;
  entries: Entry[];
  now: number;
  loadDiff: (index: number) => Promise<Diff | undefined>;
  /** The controls of a live page. */
  children?: ComponentChildren;
}

/** One run, as the report and the dashboard both show it. */
export function RunView({ overview, entries, now, loadDiff, children }: Props): VNode {
  const [focus, setFocus] = useState<Focus>({});
  const { steps } = overview;
  const scale = scaleOf(entries, now);
  const hasAttempts = entries.some(({ kind }) => kind === 'attempt');
  // Those of a phase that has left the plan were paid for too.
  const counted = entries.filter(
    (it) => it.kind === 'attempt' && it.number && !['running', 'cut-short'].includes(it.result),
  );
  const attempts = Math.max(overview.attempts, counted.length);
  return (
    <>
      <Summary overview={{ ...overview, attempts }} scale={scale}>
        {children}
      </Summary>
      {overview.can.stop && <Activity overview={overview} entries={entries} now={now} />}
      {hasAttempts && (
        <Timeline
          steps={steps}
          entries={entries}
          scale={scale}
          onPick={(index) => setFocus({ index })}
        />
      )}
      {overview.kind !== 'goal' && <Graph steps={steps} onPick={(step) => setFocus({ step })} />}
      {hasAttempts && <CostChart entries={entries} scale={scale} />}
      {entries.length > 1 && (
        <Attempts
          overview={overview}
          entries={entries}
          focus={focus}
          onFocus={setFocus}
          loadDiff={loadDiff}
        />
      )}
    </>
  );
}
