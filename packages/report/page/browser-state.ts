import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

/**
 * Like `useState`, but the value survives a reload: in this tab, or with `localStorage` in every
 * tab. If the browser refuses storage, the value is kept only in memory.
 */
export function useStoredState(
  key: string,
  store: 'localStorage' | 'sessionStorage' = 'sessionStorage',
): [string, (value: string) => void] {
  const [value, setValue] = useState(
    () => ignoringErrors(() => window[store].getItem(`claude-iterate.${key}`)) ?? '',
  );
  // Without this, a tab that is open meanwhile would write its older value over another's.
  useEffect(() => {
    const follow = ({ key: changed, newValue }: StorageEvent): unknown =>
      changed === `claude-iterate.${key}` && setValue(newValue ?? '');
    addEventListener('storage', follow);
    return () => removeEventListener('storage', follow);
  }, [key]);
  function remember(next: string): void {
    ignoringErrors(() => window[store].setItem(`claude-iterate.${key}`, next));
    setValue(next);
  }
  return [value, remember];
}

const positions = new Map<string, number>();

/**
 * Restores a view's scroll position. The browser cannot, because the content arrives after it has
 * tried.
 */
export function useScrollPosition(view: string, hasArrived: boolean): void {
  useEffect(() => {
    history.scrollRestoration = 'manual';
  }, []);
  useLayoutEffect(() => {
    if (!hasArrived) return undefined;
    scrollTo(0, positions.get(view) ?? 0);
    const { hash } = location;
    // The page also scrolls when the next view replaces this one, and that position must not be
    // saved.
    const savePosition = (): unknown => location.hash === hash && positions.set(view, scrollY);
    addEventListener('scroll', savePosition);
    addEventListener('click', savePosition);
    return () => {
      removeEventListener('scroll', savePosition);
      removeEventListener('click', savePosition);
    };
  }, [view, hasArrived]);
}

function ignoringErrors<Result>(body: () => Result): Result | undefined {
  try {
    return body();
  } catch {
    return undefined;
  }
}
