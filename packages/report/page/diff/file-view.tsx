import type { Concern } from '@ci/schema';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { FileDiff } from '../../src/model.js';
import { Reason } from '../status.js';
import { Hunks } from './hunks.js';

interface Props {
  file: FileDiff;
  isOpen: boolean;
  /** Whether the file's lines are drawn only once the file comes near the viewport. */
  isLazy?: boolean;
  /** Set for an artifact, which has no old version and so no counts of added and removed lines. */
  isWhole?: boolean;
  /** Loads a file that was too large to send. A saved report has no server, and so lacks this. */
  loadLarge?: (path: string) => Promise<FileDiff | undefined>;
  concerns?: Concern[];
  isCommentable?: boolean;
}

const OMITTED = {
  binary: 'A binary file, or one over 20 MB.',
  large: 'This is too large to show.',
  secret: 'This file looks as if it holds secrets, so it is not shown.',
  gone: 'No copy of this file was kept.',
};

/** This many lines are rendered at once, so that the browser's search finds them. */
export const MAX_EAGER_LINES = 1500;

const LINE_HEIGHT = 20;

export function FileView({
  file: given,
  isOpen,
  isLazy,
  isWhole,
  loadLarge,
  concerns,
  isCommentable,
}: Props): VNode {
  const [loaded, setLoaded] = useState<FileDiff | 'loading' | 'failed'>();
  const file = typeof loaded === 'object' ? loaded : given;
  const { path, from, status, patch, omitted, isGenerated, modes } = file;
  const panel = useRef<HTMLDetailsElement>(null);
  const [wasOpened, setOpened] = useState(isOpen);
  const isNear = useIsNear(panel, isLazy === true) || loaded !== undefined;
  useEffect(() => setLoaded(undefined), [given]);

  async function load(): Promise<void> {
    setLoaded('loading');
    // The button is about to disappear, so the focus moves to the file's header.
    panel.current?.querySelector('summary')?.focus();
    setLoaded((await loadLarge?.(path)) ?? 'failed');
  }

  const isUnchanged = useMemo(() => !isWhole && changesOnlyLineEnds(patch), [patch, isWhole]);
  const empty = status === 'renamed' || modes ? 'Its content is the same.' : 'It is empty.';
  return (
    <details
      class="panel file"
      ref={panel}
      open={isOpen}
      data-path={path}
      onToggle={() => setOpened(true)}
    >
      <summary>
        <code>
          {from && <span class="muted">{from} → </span>}
          {path}
        </code>
        {status !== 'modified' && <span class="tag">{status}</span>}
        {modes && (
          <span class="tag">
            mode {modes[0]} → {modes[1]}
          </span>
        )}
        {isGenerated && <span class="tag">generated</span>}
        {omitted === 'binary' ? (
          <span class="muted">not shown</span>
        ) : isWhole ? (
          <span />
        ) : (
          <LineCounts {...file} />
        )}
      </summary>
      {concerns
        ?.filter(({ line }) => line === undefined)
        .map(({ message }) => (
          <p key={message} class="warn concern">
            <Reason text={message} />
          </p>
        ))}
      {file.hasMaskedChange ? (
        <p class="muted">A masked value changed.</p>
      ) : (
        isUnchanged && <p class="muted">Only its line ends changed.</p>
      )}
      {!patch && (
        <p class="muted">
          {omitted ? OMITTED[omitted] : isWhole ? 'It is empty, or no longer there.' : empty}{' '}
          {omitted === 'large' && !loadLarge && 'The dashboard can load it.'}
          {omitted === 'large' && loadLarge && typeof loaded !== 'object' && (
            <button type="button" onClick={() => void load()}>
              {loaded === 'loading' ? 'Loading…' : loaded === 'failed' ? 'Try again' : 'Load it'}
            </button>
          )}
        </p>
      )}
      {patch &&
        wasOpened &&
        (isNear ? (
          <Hunks path={path} patch={patch} concerns={concerns} isCommentable={isCommentable} />
        ) : (
          <div style={{ height: `${countLines(file) * LINE_HEIGHT}px` }} />
        ))}
    </details>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="counts">
      <span class="good">+{added}</span> <span class="bad">−{removed}</span>
    </span>
  );
}

export function countLines({ patch }: FileDiff): number {
  return Math.max(0, patch.split('\n').length - 2);
}

/** Whether the element has come near the viewport. Once true, the result stays true. */
function useIsNear(element: { current: Element | null }, isWatching: boolean): boolean {
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    if (!isWatching || isNear || !element.current) return undefined;
    const observer = new IntersectionObserver(
      (seen) => setNear(seen.some(({ isIntersecting }) => isIntersecting)),
      { rootMargin: '1500px' },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [isWatching, isNear]);
  return isNear || !isWatching;
}

function changesOnlyLineEnds(patch: string): boolean {
  const without = (sign: string): string =>
    patch
      .split('\n')
      .filter((line) => !line.startsWith(sign) && !line.startsWith('\\'))
      .map((line) => line.slice(1))
      .join('\n');
  return patch !== '' && without('+') === without('-');
}
