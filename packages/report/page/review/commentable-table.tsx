import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useContext, useRef, useState } from 'preact/hooks';
import { DiffRow, type Row } from '../diff/row.js';
import { CommentBox } from './comment-box.js';
import { type Comment, type Draft, DraftContext, type Line } from './draft.js';
import { type Range, usePicking } from './picking.js';

/** A file's diff, whose lines can be picked and commented on. */
export function CommentableTable({ path, rows }: { path: string; rows: Row[] }): VNode {
  const draft = useRef<Draft | undefined>(undefined);
  draft.current = useContext(DraftContext);
  const own = draft.current?.comments.filter((it) => it.path === path) ?? [];
  const places = JSON.stringify(own.map(({ id, lines }) => ({ id, lines })));
  return <Table {...{ path, rows, places, draft }} />;
}

interface Props {
  path: string;
  rows: Row[];
  /** Where the file's comments are, as JSON. Their text is left out, so that typing redraws no table. */
  places: string;
  draft: { current?: Draft };
}

const Table = memo(function Table({ path, rows, places, draft }: Props): VNode {
  const table = useRef<HTMLTableElement>(null);
  const [latest, setLatest] = useState<number>();
  const { range, isPicking, handlers } = usePicking(
    (picked, isExtended) => {
      const [from, to] = boundsOf(picked);
      const lines = rows.slice(from, to + 1).map(({ old, now, text }) => ({ old, now, text }));
      setLatest(draft.current?.place({ path, lines }, isExtended ? latest : undefined));
    },
    ({ isTouch }) =>
      draft.current?.comments.some(({ id, text }) => id === latest && !(isTouch && text)) === true,
  );
  const comments = (JSON.parse(places) as Pick<Comment, 'id' | 'lines'>[]).map(({ id, lines }) => {
    const to = rows.findIndex((row) => isSame(row, lines.at(-1)));
    return { id, from: to - lines.length + 1, to };
  });
  const marked = [
    ...comments.map(({ from, to }) => [from, to]),
    ...(isPicking ? [boundsOf(range)] : []),
  ];

  return (
    <table class="diff" ref={table} {...handlers}>
      <tbody>
        {rows.map((row, at) => [
          <DiffRow
            key={at}
            row={row}
            index={at}
            isTabStop={at === range.head}
            isPicked={marked.some(([from = 0, to = 0]) => from <= at && at <= to)}
          />,
          ...comments
            .filter(({ to }) => to === at)
            .map(({ id }) => (
              <tr key={`comment ${id}`} class="comment">
                <td colSpan={4}>
                  <CommentBox
                    id={id}
                    isNew={id === latest}
                    onLeave={() =>
                      table.current?.querySelector<HTMLElement>(`[data-row="${at}"]`)?.focus()
                    }
                  />
                </td>
              </tr>
            )),
        ])}
      </tbody>
    </table>
  );
});

function boundsOf({ anchor, head }: Range): [number, number] {
  return [Math.min(anchor, head), Math.max(anchor, head)];
}

/** Lines are compared without their signs, since the whole change and the change since a review differ in those. */
function isSame(row: Line, line: Line | undefined): boolean {
  return (
    row.now === line?.now &&
    (row.now !== undefined || row.old === line?.old) &&
    row.text.slice(1) === line?.text.slice(1)
  );
}
