import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../src/model.js';
import { type Subject, steer } from './server.js';
import { Icon } from './status.js';

const DONE: Record<string, string> = {
  pause: 'It pauses once its agents have finished.',
  resume: 'Resumed.',
  stop: 'Stopped. It can be resumed.',
};

const ANSWER_MS = 5000;

interface Props {
  subject: Subject;
  can: Overview['can'];
  /** When this changes, a refusal no longer stands. */
  moment: string;
}

export function Controls({ subject, can, moment }: Props): VNode {
  const [text, setText] = useState('');
  const [isNow, setNow] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const [answer, setAnswer] = useState<{ text: string; isBad?: boolean }>();
  const isTerminal = subject.supervisor !== undefined;
  const now = isNow && can.stop;

  const input = useRef<HTMLInputElement>(null);
  useEffect(() => setAnswer((last) => (last?.isBad ? undefined : last)), [moment]);
  useEffect(() => {
    const timer = answer?.isBad ? undefined : setTimeout(() => setAnswer(undefined), ANSWER_MS);
    return () => clearTimeout(timer);
  }, [answer]);

  async function ask(action: string): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    setAnswer(undefined);
    const problem = await steer(subject, action === 'tell' ? { action, text, now } : { action });
    const told = isTerminal
      ? 'Sent.'
      : now
        ? 'Noted. A new attempt begins with it.'
        : 'Noted. The next attempt gets it.';
    setAnswer(
      problem
        ? { text: `${problem.message}. ${problem.hint}`, isBad: true }
        : { text: DONE[action] ?? told },
    );
    if (!problem && action === 'tell') setText('');
    // Its button is about to go.
    if (!problem && action === 'stop') input.current?.focus();
    setBusy(false);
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
      {can.stop && !isTerminal && (
        <label class="muted">
          <input type="checkbox" checked={isNow} onChange={() => setNow(!isNow)} /> Restart the
          attempt
        </label>
      )}
      <span class="buttons">
        {(can.pause || can.resume) && (
          <button type="button" onClick={() => void ask(can.pause ? 'pause' : 'resume')}>
            <Icon shape={can.pause ? 'pause' : 'play'} /> {can.pause ? 'Pause' : 'Resume'}
          </button>
        )}
        {can.stop && (
          <button type="button" onClick={() => void ask('stop')}>
            <Icon shape="stop" /> Stop
          </button>
        )}
      </span>
      <output class={answer?.isBad ? 'bad' : 'muted'}>{answer?.text}</output>
    </form>
  );
}
