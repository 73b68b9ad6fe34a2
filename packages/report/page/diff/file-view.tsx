import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { FileDiff } from '../../src/model.js';
import { Hunks } from './hunks.js';

interface Props {
  file: FileDiff;
  isOpen: boolean;
  /** Whether its lines are drawn only once it comes near the screen. */
  isLazy?: boolean;
  /** An artifact has no old version, and so no counts. */
  isWhole?: boolean;
  /** Absent in a report, which has all that it will ever have. */
  loadLarge?: (path: string) => Promise<FileDiff | undefined>;
  /** Stands above its lines. */
  children?: ComponentChildren;
}

const OMITTED = {
  binary: 'A binary file, or one over 20 MB.',
  large: 'This is too large to show.',
  secret: 'This file looks as if it holds secrets, so it is not shown.',
  gone: 'No copy of this file was kept.',
};

const LINE_HEIGHT = 20;

export function FileView({
  file: given,
  isOpen,
  isLazy,
  isWhole,
  loadLarge,
  children,
}: Props): VNode {
  const [loaded, setLoaded] = useState<FileDiff | 'loading' | 'failed'>();
  const file = typeof loaded === 'object' ? loaded : given;
  const { path, from, status, patch, omitted, isGenerated } = file;
  const panel = useRef<HTMLDetailsElement>(null);
  const [wasOpened, setOpened] = useState(isOpen);
  const isNear = useIsNear(panel, isLazy === true) || loaded !== undefined;
  useEffect(() => setLoaded(undefined), [given]);

  async function load(): Promise<void> {
    setLoaded('loading');
    // Its button is about to go.
    panel.current?.querySelector('summary')?.focus();
    setLoaded((await loadLarge?.(path)) ?? 'failed');
  }

  const isUnchanged = useMemo(() => !isWhole && isOnlyLineEnds(patch), [patch, isWhole]);
  const empty =
    status === 'renamed' ? 'Its content is the same.' : 'It is empty, or only its mode changed.';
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
        {isGenerated && <span class="tag">generated</span>}
        {omitted === 'binary' ? (
          <span class="muted">not shown</span>
        ) : isWhole ? (
          <span />
        ) : (
          <LineCounts {...file} />
        )}
      </summary>
      {children}
      {isUnchanged && <p class="muted">Only its line ends changed.</p>}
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
          <Hunks path={path} patch={patch} />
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

/** Once true, it stays so. */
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

function isOnlyLineEnds(patch: string): boolean {
  const without = (sign: string): string =>
    patch
      .split('\n')
      .filter((line) => !line.startsWith(sign) && !line.startsWith('\\'))
      .map((line) => line.slice(1))
      .join('\n');
  return patch !== '' && without('+') === without('-');
}
