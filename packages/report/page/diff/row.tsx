import type { ComponentChildren, VNode } from 'preact';
import { memo } from 'preact/compat';
import { type Line, nameOfLines } from '../review/draft.js';
import { Reason } from '../status.js';

/** A line of a diff, ready to be drawn. */
export interface Row extends Line {
  content: ComponentChildren;
  /** Whether lines are left out before this one. */
  followsGap: boolean;
  /** What is said of each mutant of this line that survived. */
  mutants: string[];
}

interface Props {
  row: Row;
  /** Given if the row can be picked. */
  index?: number;
  isTabStop?: boolean;
  isPicked?: boolean;
}

export const DiffRow = memo(function DiffRow({ row, index, isTabStop, isPicked }: Props): VNode {
  const { old, now, text, content, followsGap, mutants } = row;
  const sign = text.charAt(0);
  const classes = [sign === '+' && 'added', sign === '-' && 'removed', isPicked && 'picked'].filter(
    Boolean,
  );
  return (
    <>
      {followsGap && (
        <tr class="gap">
          <td colSpan={4}>⋯</td>
        </tr>
      )}
      <tr class={classes.join(' ') || undefined}>
        <td>
          {old}
          {index !== undefined && (
            <button
              type="button"
              data-row={index}
              tabIndex={isTabStop ? 0 : -1}
              aria-label={`Comment on ${nameOfLines([row])}`}
            />
          )}
        </td>
        <td>{now}</td>
        <td>{sign}</td>
        <td>{content}</td>
      </tr>
      {mutants.map((message) => (
        <tr key={message} class="mutant warn">
          <td />
          <td />
          <td>↑</td>
          <td>
            <strong>A mutant survived.</strong> <Reason text={message} />
          </td>
        </tr>
      ))}
    </>
  );
});
