import { RUN_KINDS } from '@ci/schema/internal';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { AnswerBox } from './answer-box.js';
import { useScrollPosition } from './browser-state.js';
import { Controls } from './controls.js';
import { Frame } from './frame.js';
import { Home } from './home.js';
import { RunView } from './run/run-view.js';
import { type Connection, loadersOf, type Target, useUpdates } from './server.js';
import { Headline, Icon } from './status.js';
import { SupervisorView } from './supervisor-view.js';

const BANNERS: Partial<Record<Connection, string>> = {
  lost: 'The dashboard does not answer, so this may be out of date. The page reconnects by itself.',
  refused: 'The dashboard has a new address. Open the one that it printed.',
};

export function Dashboard(): VNode {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  const [, kind, name] = /^#\/(workspace|supervisor)\/([\w-]+)$/.exec(hash) ?? [];
  const lastVisited = useRef('');
  if (kind) lastVisited.current = hash;
  return (
    <Live
      key={hash}
      target={kind ? { [kind]: name } : {}}
      cameFrom={kind ? '' : lastVisited.current}
    />
  );
}

/** `cameFrom` is the address of the run that the user has just left. Its row gets the focus. */
function Live({ target, cameFrom }: { target: Target; cameFrom: string }): VNode {
  const { update, entries, connection } = useUpdates(target);
  const { workspace = '', supervisor } = target;
  const isLive = update?.view === 'workspace' && update.overview.isLive;
  const now = useNow(isLive);
  const loaders = useMemo(() => loadersOf(workspace), [workspace]);
  const hasArrived = update !== undefined;
  useEffect(() => {
    document.title = [workspace || supervisor, 'claude-iterate'].filter(Boolean).join(' · ');
    const row = cameFrom && document.querySelector<HTMLElement>(`a.row[href="${cameFrom}"]`);
    if (location.hash || row) (row || document.querySelector('h1'))?.focus({ preventScroll: true });
  }, [hasArrived, workspace, supervisor]);
  useScrollPosition(JSON.stringify(target), hasArrived);

  const aside = (
    <span class={`badge ${connection === 'live' ? 'good' : 'warn'}`}>
      <Icon shape={connection === 'live' ? 'bolt' : 'clock'} />
      {connection === 'live' ? 'Live' : connection === 'connecting' ? 'Connecting' : 'Reconnecting'}
    </span>
  );
  return (
    <Frame home="#/" aside={aside}>
      {BANNERS[connection] && (
        <p class="banner warn" role="alert">
          {BANNERS[connection]}
        </p>
      )}
      {(workspace || supervisor) && (
        <a class="back" href="#/">
          ← All runs
        </a>
      )}
      {update?.view === 'home' && <Home {...update} />}
      {update?.view === 'supervisor' && <SupervisorView supervisor={update.supervisor} />}
      {update?.view === 'workspace' && (
        <RunView overview={update.overview} entries={entries} now={now} loaders={loaders}>
          {RUN_KINDS[update.overview.kind].hasManySteps &&
            update.overview.steps
              .filter(({ question }) => question)
              .map((step) => <AnswerBox key={step.key} overview={update.overview} step={step} />)}
          <Controls
            target={target}
            can={update.overview.can}
            isLive={isLive}
            statusKey={`${update.overview.standing} ${connection}`}
          />
        </RunView>
      )}
      {update?.view === 'problem' && (
        <div class="card padded">
          <Headline
            status={update.problem.isMissing ? 'missing' : 'unreadable'}
            name={workspace || (supervisor ?? '')}
            reason={update.problem.message}
          />
          <p>{update.problem.hint}</p>
        </div>
      )}
    </Frame>
  );
}

function useNow(isTicking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = isTicking ? window.setInterval(() => setTick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}
