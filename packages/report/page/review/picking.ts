import type { HTMLAttributes } from 'preact';
import { useRef, useState } from 'preact/hooks';

type Handlers = Pick<
  HTMLAttributes<HTMLTableElement>,
  'onPointerDown' | 'onPointerMove' | 'onClick' | 'onKeyDown'
>;

/** The rows from the one that was picked first to the one that was picked last. */
export interface Range {
  anchor: number;
  head: number;
}

/**
 * Lets the user pick rows of a diff, each of which has a button with `data-row`. The table is one tab stop. A drag,
 * Shift with a click or an arrow key, or a second tap makes a range. `isExtended` says that it replaces the last one.
 */
export function usePicking(
  onPick: (range: Range, isExtended: boolean) => void,
  isExtensible: (event: { isTouch: boolean }) => boolean,
): { range: Range; isPicking: boolean; handlers: Handlers } {
  const [range, setRange] = useState<Range>({ anchor: 0, head: 0 });
  const [isPicking, setPicking] = useState(false);
  const press = useRef<{ anchor: number; isExtended: boolean } | undefined>(undefined);
  const rowOf = (target: EventTarget | null): number | undefined => {
    const row =
      target instanceof Element
        ? target.closest<HTMLElement>('[data-row]')?.dataset.row
        : undefined;
    return row === undefined ? undefined : Number(row);
  };

  const handlers: Handlers = {
    onPointerDown({ target, shiftKey, pointerType }) {
      const row = rowOf(target);
      const isTouch = pointerType === 'touch';
      const isExtended = (shiftKey || isTouch) && isExtensible({ isTouch });
      press.current =
        row === undefined ? undefined : { anchor: isExtended ? range.anchor : row, isExtended };
    },
    onPointerMove({ target, buttons }) {
      const head = rowOf(target);
      if (!press.current || buttons !== 1 || head === undefined) return;
      setRange({ anchor: press.current.anchor, head });
      setPicking(true);
    },
    // After a drag, the click is on the table itself. A click that the keyboard makes has no press.
    onClick({ target, detail }) {
      const { anchor = range.anchor, isExtended = false } = (detail > 0 && press.current) || {};
      const head = rowOf(target) ?? (press.current && isPicking ? range.head : undefined);
      press.current = undefined;
      if (head === undefined) return;
      const picked = { anchor: detail === 0 && !isPicking ? head : anchor, head };
      setRange(picked);
      setPicking(false);
      onPick(picked, isExtended);
    },
    onKeyDown(event) {
      const from = rowOf(event.target);
      const step = new Map([
        ['ArrowDown', 1],
        ['ArrowUp', -1],
      ]).get(event.key);
      if (from === undefined || !step) return;
      event.preventDefault();
      const button = event.currentTarget.querySelector<HTMLElement>(`[data-row="${from + step}"]`);
      if (!button) return;
      button.focus();
      setRange({
        anchor: event.shiftKey ? (isPicking ? range.anchor : from) : from + step,
        head: from + step,
      });
      setPicking(event.shiftKey);
    },
  };
  return { range, isPicking, handlers };
}
