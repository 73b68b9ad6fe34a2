import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview, Step } from '../src/model.js';
import { useStoredState } from './browser-state.js';
import { type Answer, tellAndResume } from './server.js';
import { Reason } from './status.js';

/** A blocked step's question, with a box for an answer that goes to that step alone. */
export function AnswerBox({ overview, step }: { overview: Overview; step: Step }): VNode {
  const [text, setText] = useStoredState(`answer.${overview.name}.${step.key}`);
  const [answer, setAnswer] = useState<Answer | 'sending'>();

  async function send(): Promise<void> {
    if (answer === 'sending') return;
    setAnswer('sending');
    setAnswer(await tellAndResume(overview, { text, step: step.id }, () => setText('')));
  }

  return (
    <form
      class="banner warn compose"
      onSubmit={(event) => {
        event.preventDefault();
        void send();
      }}
    >
      <p>
        <strong>{step.name} is blocked.</strong> <Reason text={step.question ?? ''} />
      </p>
      <textarea
        required
        rows={2}
        aria-label={`Your answer to ${step.name}`}
        placeholder="Your answer"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit" class="primary">
        {overview.isLive ? 'Answer' : 'Answer and resume'}
      </button>
      {typeof answer === 'object' && (
        <output class={answer.isBad ? 'bad' : 'muted'}>{answer.text}</output>
      )}
    </form>
  );
}
