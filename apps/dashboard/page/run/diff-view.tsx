import { listSome, plural } from '@ci/schema/internal';
import { diffWordsWithSpace, parsePatch } from 'diff';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Attempt, Diff, FileDiff } from '../../src/model.js';

const OMITTED = {
  binary: 'A binary file, or one over 1 MiB.',
  large: 'This diff is too large to show.',
  secret: 'This file looks as if it holds secrets, so it is not shown.',
};

const MOST_OPEN_FILES = 5;
const MOST_WORD_EDITS = 12;

export function DiffView({
  attempt: { files, fileCount },
  load,
}: {
  attempt: Attempt;
  load: () => Promise<Diff | undefined>;
}): VNode {
  const [loaded, setLoaded] = useState<{ diff?: Diff }>();
  useEffect(() => void load().then((diff) => setLoaded({ diff })), []);
  const { diff } = loaded ?? {};
  if (!diff?.files.length) {
    return (
      <p>
        <code>{listSome(files, 20, fileCount)}</code>
        {loaded && <span class="muted block">The diff is no longer kept.</span>}
      </p>
    );
  }
  const more = Math.max(diff.moreFiles, fileCount - diff.files.length);
  return (
    <>
      {diff.files.map((file) => (
        <File key={file.path} file={file} isOpen={diff.files.length <= MOST_OPEN_FILES} />
      ))}
      {more > 0 && <p class="muted">and {plural(more, 'more file')}</p>}
    </>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="counts">
      <span class="good">+{added}</span> <span class="bad">−{removed}</span>
    </span>
  );
}

function File({ file, isOpen }: { file: FileDiff; isOpen: boolean }): VNode {
  const { path, patch, omitted } = file;
  const [isShown, setShown] = useState(isOpen);
  const body = useMemo(() => isShown && patch && hunksOf(patch), [isShown, patch]);
  return (
    <details class="panel" open={isOpen} onToggle={() => setShown(true)}>
      <summary>
        <code>{path}</code>
        {omitted === 'binary' ? <span class="muted">not shown</span> : <LineCounts {...file} />}
      </summary>
      {isOnlyLineEnds(patch) && <p class="muted">Only its line ends changed.</p>}
      {patch ? (
        body
      ) : (
        <p class="muted">{omitted ? OMITTED[omitted] : 'It is empty, or only its mode changed.'}</p>
      )}
    </details>
  );
}

function isOnlyLineEnds(patch: string): boolean {
  const without = (sign: string): string =>
    patch
      .split('\n')
      .filter((line) => !line.startsWith(sign) && !line.startsWith('\\'))
      .map((line) => line.slice(1))
      .join('\n');
  return patch !== '' && without('+') === without('-');
}

function hunksOf(patch: string): VNode {
  try {
    const rows = (parsePatch(patch)[0]?.hunks ?? []).flatMap(
      ({ oldStart, newStart, lines }, index) => [
        index > 0 && (
          <tr class="gap">
            <td colSpan={4}>⋯</td>
          </tr>
        ),
        rowsOf(
          lines.filter((line) => !line.startsWith('\\')),
          oldStart,
          newStart,
        ),
      ],
    );
    return (
      <table class="diff">
        <tbody>{rows}</tbody>
      </table>
    );
  } catch {
    return <pre tabIndex={0}>{patch}</pre>;
  }
}

function rowsOf(lines: string[], oldStart: number, newStart: number): VNode[] {
  let [before, after] = [oldStart, newStart];
  return lines.map((line, index) => {
    const sign = line.charAt(0);
    return (
      <tr class={sign === '+' ? 'added' : sign === '-' ? 'removed' : undefined}>
        <td>{sign !== '+' && before++}</td>
        <td>{sign !== '-' && after++}</td>
        <td>{sign}</td>
        <td>{markWords(lines, index)}</td>
      </tr>
    );
  });
}

/** Where one line has replaced one other, the words that differ are marked. */
function markWords(lines: string[], index: number): ComponentChildren {
  const text = lines[index]?.slice(1);
  const isNew = lines[index]?.startsWith('+');
  const first = isNew ? index - 1 : index;
  const signs = [-1, 0, 1, 2].map((step) => lines[first + step]?.charAt(0) ?? ' ').join('');
  if (!/^[^-]-\+[^+]$/.test(signs)) return text;
  const [old = '', now = ''] = lines.slice(first, first + 2).map((line) => line.slice(1));
  const parts = diffWordsWithSpace(old, now, { maxEditLength: MOST_WORD_EDITS });
  if (!parts) return text;
  return parts
    .filter((it) => (isNew ? !it.removed : !it.added))
    .map((it) => (it.added || it.removed ? <mark>{it.value}</mark> : it.value));
}
