import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

/** Like `useState`, but it outlasts a reload: in this tab, or with `localStorage` in every tab. A browser may refuse both. */
export function useRemembered(
  key: string,
  store: 'localStorage' | 'sessionStorage' = 'sessionStorage',
): [string, (value: string) => void] {
  const [value, setValue] = useState(
    () => attempt(() => window[store].getItem(`claude-iterate.${key}`)) ?? '',
  );
  function remember(next: string): void {
    attempt(() => window[store].setItem(`claude-iterate.${key}`, next));
    setValue(next);
  }
  return [value, remember];
}

const positions = new Map<string, number>();

/** A view's content comes after the browser has given up on restoring its place, so this does that instead. */
export function useScrollPosition(view: string, hasArrived: boolean): void {
  useEffect(() => {
    history.scrollRestoration = 'manual';
  }, []);
  useLayoutEffect(() => {
    if (!hasArrived) return undefined;
    scrollTo(0, positions.get(view) ?? 0);
    const { hash } = location;
    // The page also scrolls when the next view takes this one's place.
    const note = (): unknown => location.hash === hash && positions.set(view, scrollY);
    addEventListener('scroll', note);
    addEventListener('click', note);
    return () => {
      removeEventListener('scroll', note);
      removeEventListener('click', note);
    };
  }, [view, hasArrived]);
}

function attempt<Result>(body: () => Result): Result | undefined {
  try {
    return body();
  } catch {
    return undefined;
  }
}
