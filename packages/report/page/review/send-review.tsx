import { plural } from '@ci/schema';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../src/model.js';
import { type Answer, tellAndResume } from '../server.js';
import { CommentBox } from './comment-box.js';
import { type Draft, toNote } from './draft.js';

interface Props {
  overview: Overview;
  draft: Draft;
  onSent: () => void;
}

/** The bar that sends all comments as one note. It lists them too, since the diff may no longer have their lines. */
export function SendReview({ overview, draft, onSent }: Props): VNode {
  const [answer, setAnswer] = useState<Answer | 'sending'>();
  const [isListed, setListed] = useState(false);
  const written = draft.comments.filter(({ text }) => text.trim() !== '');
  const count = plural(written.length, 'comment');

  async function send(): Promise<void> {
    if (answer === 'sending') return;
    setAnswer('sending');
    const onLeft = (): void => {
      draft.remove(...draft.comments.map(({ id }) => id));
      setListed(false);
      onSent();
    };
    setAnswer(await tellAndResume(overview, { text: toNote(written), isFeedback: true }, onLeft));
  }

  return (
    <div class={`card send ${written.length > 0 || answer ? 'sticks' : ''}`}>
      {isListed && (
        <div class="listed">
          {draft.comments.map(({ id }) => (
            <CommentBox key={id} id={id} />
          ))}
        </div>
      )}
      {written.length === 0 && !isListed ? (
        !answer && (
          <p class="muted">
            To comment, press a line's number. Drag, or hold Shift, for several lines.
          </p>
        )
      ) : (
        <>
          <button type="button" aria-expanded={isListed} onClick={() => setListed(!isListed)}>
            Draft
          </button>
          <button
            type="button"
            class="primary"
            disabled={written.length === 0}
            onClick={() => void send()}
          >
            Send {count}
            {!overview.isLive && ' and resume'}
          </button>
        </>
      )}
      <output class={typeof answer === 'object' && answer.isBad ? 'bad' : 'muted'}>
        {typeof answer === 'object' && answer.text}
      </output>
    </div>
  );
}
