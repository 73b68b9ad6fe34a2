import { RUN_KINDS } from '@ci/schema/internal';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Entry, Overview } from '../../src/model.js';
import { NetChange } from '../diff/net-change.js';
import { spansDays } from '../format.js';
import { type Loaders, useDeliverables } from '../loaders.js';
import { ReviewedChange } from '../review/reviewed-change.js';
import { Activity } from './activity.js';
import { Attempts, type Focus } from './attempts.js';
import { CostChart } from './cost-chart.js';
import { Graph } from './graph.js';
import { NumberChart } from './number-chart.js';
import { scaleOf } from './scale.js';
import { StepResults } from './step-results.js';
import { Summary } from './summary.js';
import { Timeline } from './timeline.js';

interface Props {
  overview: Overview;
  entries: Entry[];
  now: number;
  loaders: Loaders;
  /** The controls of a live page. */
  children?: ComponentChildren;
}

/** One run, as the report and the dashboard both show it. */
export function RunView({ overview, entries, now, loaders, children }: Props): VNode {
  const [focus, setFocus] = useState<Focus>({});
  const { steps } = overview;
  const loaded = useDeliverables(loaders, overview.changeStamp);
  const deliverables = loaded === 'failed' ? undefined : loaded;
  const scale = scaleOf(entries, now);
  const hasAttempts = entries.some(({ kind }) => kind === 'attempt');
  // The attempts of a phase that was removed from the plan were paid for too, so they are counted.
  const counted = entries.filter(
    (it) => it.kind === 'attempt' && it.number && !['running', 'cut-short'].includes(it.result),
  );
  const attempts = Math.max(overview.attempts, counted.length);
  return (
    <>
      <Summary overview={{ ...overview, attempts }} scale={scale} change={deliverables?.change}>
        {children}
      </Summary>
      {overview.search && (
        <NumberChart
          search={overview.search}
          onPick={(attempt) =>
            setFocus({
              index: entries.findLastIndex((it) => it.kind === 'attempt' && it.number === attempt),
            })
          }
        />
      )}
      {overview.isLive && <Activity overview={overview} entries={entries} now={now} />}
      {hasAttempts && (
        <Timeline
          steps={steps}
          entries={entries}
          scale={scale}
          onPick={(index) => setFocus({ index })}
        />
      )}
      {RUN_KINDS[overview.kind].hasManySteps && (
        <Graph steps={steps} onPick={(step) => setFocus({ step })} />
      )}
      {overview.kind === 'pipeline' && deliverables && (
        <StepResults
          steps={steps}
          artifacts={deliverables.artifacts}
          largeFile={loaders.largeFile}
        />
      )}
      {hasAttempts && <CostChart entries={entries} scale={scale} />}
      {entries.length > 1 && (
        <Attempts
          overview={overview}
          entries={entries}
          focus={focus}
          onFocus={setFocus}
          loaders={loaders}
          hasDates={spansDays(scale.from, overview.isLive ? now : scale.to)}
        />
      )}
      {loaded === 'failed' && (
        <p class="banner warn" role="alert">
          The change could not be read. Reload the page to try again.
        </p>
      )}
      {deliverables &&
        overview.changeStamp !== '' &&
        (children ? (
          <ReviewedChange overview={overview} latest={deliverables} loaders={loaders} />
        ) : (
          <NetChange
            deliverables={deliverables}
            concerns={overview.concerns}
            largeFile={loaders.largeFile}
          />
        ))}
    </>
  );
}
