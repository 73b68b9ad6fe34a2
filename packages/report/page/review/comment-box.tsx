import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { DraftContext, nameOfLines } from './draft.js';

interface Props {
  id: number;
  /** Whether the user has just picked its lines. */
  isNew?: boolean;
  /** Called when the user leaves the box by the keyboard, or removes the comment. */
  onLeave?: () => void;
}

/** One comment of the draft. What is typed is kept at once. */
export function CommentBox({ id, isNew, onLeave }: Props): VNode | null {
  const draft = useContext(DraftContext);
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (isNew) input.current?.focus();
  }, [isNew]);
  const comment = draft?.comments.find((it) => it.id === id);
  if (!draft || !comment) return null;

  const label = `Comment on ${comment.path}, ${nameOfLines(comment.lines)}`;
  const remove = (): void => {
    draft.remove(id);
    onLeave?.();
  };
  return (
    <div class="compose">
      <p class="muted">{label}</p>
      <textarea
        ref={input}
        rows={3}
        aria-label={label}
        value={comment.text}
        onInput={(event) => draft.write(id, event.currentTarget.value)}
        onKeyDown={({ key }) => key === 'Escape' && (comment.text.trim() ? onLeave?.() : remove())}
      />
      <button type="button" onClick={remove}>
        Remove
      </button>
    </div>
  );
}
