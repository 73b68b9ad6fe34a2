import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../src/model.js';
import { useStoredState } from './browser-state.js';
import { type Answer, steer, type Target } from './server.js';
import { Icon } from './status.js';

const DONE: Record<string, string> = {
  pause: 'It pauses once its agents have finished.',
  resume: 'Resumed.',
  stop: 'Stopped. It can be resumed.',
};

const ANSWER_MS = 5000;
/**
 * Another button may replace the one that was pressed. Presses are ignored for this long, so that a
 * double click does not hit the new button.
 */
const SETTLE_MS = 700;

interface Props {
  target: Target;
  can: Overview['can'];
  isLive: boolean;
  /** When this value changes, the last error message is cleared. */
  statusKey: string;
}

export function Controls({ target, can, isLive, statusKey }: Props): VNode {
  const [text, setText] = useStoredState(`note.${JSON.stringify(target)}`);
  const [isNow, setNow] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const [isSettling, setSettling] = useState(false);
  const [answer, setAnswer] = useState<Answer>();
  const isTerminal = target.supervisor !== undefined;
  const now = isNow && isLive;

  const input = useRef<HTMLInputElement>(null);
  useEffect(() => setAnswer((last) => (last?.isBad ? undefined : last)), [statusKey]);
  useEffect(() => {
    const timer = answer?.isBad ? undefined : setTimeout(() => setAnswer(undefined), ANSWER_MS);
    return () => clearTimeout(timer);
  }, [answer]);

  async function ask(action: string): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    setAnswer(undefined);
    // A note that has been typed when Resume is pressed is meant for the resumed run, so it is sent
    // first.
    const hasNote = action === 'tell' || (action === 'resume' && text.trim() !== '');
    const told = hasNote ? await steer(target, { action: 'tell', text, now }) : undefined;
    if (told && !told.isBad) setText('');
    const last = told && (told.isBad || action === 'tell') ? told : await steer(target, { action });
    setAnswer(last.isBad ? last : { text: describe(action, told) });
    // The Stop button may be about to disappear, so the focus moves to the input.
    if (!last.isBad && action === 'stop') input.current?.focus();
    setBusy(false);
  }

  function describe(action: string, told?: Answer): string {
    if (!told) return DONE[action] ?? '';
    if (action === 'resume') return 'Resumed, with your note.';
    return isTerminal ? 'Sent.' : `Noted. ${told.text}`;
  }

  function press(action: string, { detail }: MouseEvent): void {
    if (isSettling || detail > 1) return;
    setSettling(true);
    setTimeout(() => setSettling(false), SETTLE_MS);
    void ask(action);
  }

  const label = isTerminal ? 'A message for Claude Code' : 'A note for the agent';
  return (
    <form
      class="controls"
      aria-busy={isBusy}
      onSubmit={(event) => {
        event.preventDefault();
        void ask('tell');
      }}
    >
      <input
        ref={input}
        type="text"
        required
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit" class="primary">
        Tell
      </button>
      {isLive && !isTerminal && (
        <label class="muted">
          <input type="checkbox" checked={isNow} onChange={() => setNow(!isNow)} /> Restart the
          attempt
        </label>
      )}
      <span class="buttons">
        {(can.pause || can.resume) && (
          <button
            type="button"
            aria-disabled={isSettling || isBusy}
            onClick={(event) => press(can.pause ? 'pause' : 'resume', event)}
          >
            <Icon shape={can.pause ? 'pause' : 'play'} /> {can.pause ? 'Pause' : 'Resume'}
          </button>
        )}
        {can.stop && (
          <button
            type="button"
            aria-disabled={isSettling || isBusy}
            onClick={(event) => press('stop', event)}
          >
            <Icon shape="stop" /> Stop
          </button>
        )}
      </span>
      <output class={answer?.isBad ? 'bad' : 'muted'}>{answer?.text}</output>
    </form>
  );
}
