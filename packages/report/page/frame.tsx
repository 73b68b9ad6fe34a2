import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { useStoredState } from './browser-state.js';
import { Icon } from './status.js';

interface Props {
  /** The address that the product's name links to, if any. */
  home?: string;
  aside: ComponentChildren;
  children: ComponentChildren;
}

export function Frame({ home, aside, children }: Props): VNode {
  const name = (
    <>
      <span class="logo">
        <Icon shape="check" />
      </span>
      claude-iterate
    </>
  );
  return (
    <>
      <header class="bar">
        {home ? (
          <a class="brand" href={home}>
            {name}
          </a>
        ) : (
          <span class="brand">{name}</span>
        )}
        {aside}
        <ThemeSwitch />
      </header>
      <main>{children}</main>
    </>
  );
}

export function Section({
  title,
  id,
  aside,
  children,
}: {
  title: string;
  id?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section aria-label={title} id={id}>
      <div class="heading">
        <h2 tabIndex={-1}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** A command, with a way to copy it. */
export function Command({ text }: { text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => setCopied(false), [text]);
  const copy = (): void =>
    void navigator.clipboard?.writeText(text).then(
      () => setCopied(true),
      () => undefined,
    );
  return (
    <div class="command">
      <code>{text}</code>
      <button type="button" onClick={copy}>
        {isCopied ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}

/**
 * A button for the light or dark theme. Until it is pressed, the page follows the system's theme.
 */
function ThemeSwitch(): VNode {
  const [theme, setTheme] = useStoredState('theme', 'localStorage');
  const isDark = theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const other = isDark ? 'light' : 'dark';
  useLayoutEffect(() => {
    if (theme) document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <button
      type="button"
      class="quiet"
      aria-label={`Use the ${other} theme`}
      title={`Use the ${other} theme`}
      onClick={() => setTheme(other)}
    >
      <Icon shape="half" />
    </button>
  );
}
