import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Deliverables, Overview } from '../../src/model.js';
import { useStoredState } from '../browser-state.js';
import { NetChange } from '../diff/net-change.js';
import { type Loaders, useDeliverables } from '../loaders.js';
import { DraftContext, useDraft } from './draft.js';
import { SendReview } from './send-review.js';

interface Props {
  overview: Overview;
  /** The whole change as it is now. */
  latest: Deliverables;
  loaders: Loaders;
}

/** A run's change on the dashboard, where it can be commented on. */
export function ReviewedChange({ overview, latest, loaders }: Props): VNode {
  const { name, isLive, kind, concerns } = overview;
  const draft = useDraft(name);
  const [reviewed, setReviewed] = useStoredState(`reviewed.${name}`, 'localStorage');
  const [isNarrowed, setNarrowed] = useState(false);
  // While a run is live, the files on screen are not replaced as the user reads them.
  const [held, setHeld] = useState(latest);
  const whole = isLive && kind !== 'pipeline' && held.change?.files.length ? held : latest;
  if (whole !== held) setHeld(whole);

  const since = isNarrowed ? reviewed : '';
  const narrowed = useDeliverables(loaders, since && whole.stamp, since);
  const shown = (since && typeof narrowed === 'object' && narrowed) || whole;
  const largeFile = useMemo<Loaders['largeFile']>(
    () => loaders.largeFile && (async (request) => loaders.largeFile?.({ ...request, since })),
    [loaders, since],
  );

  return (
    <DraftContext.Provider value={draft}>
      <NetChange
        deliverables={shown}
        concerns={concerns}
        largeFile={largeFile}
        onRefresh={whole.stamp === latest.stamp ? undefined : () => setHeld(latest)}
        since={
          reviewed && kind !== 'pipeline'
            ? { isOn: isNarrowed, toggle: () => setNarrowed(!isNarrowed) }
            : undefined
        }
      >
        <SendReview overview={overview} draft={draft} onSent={() => setReviewed(shown.stamp)} />
      </NetChange>
    </DraftContext.Provider>
  );
}
