import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FileDiff } from '../../src/model.js';
import { Icon } from '../status.js';
import { LineCounts } from './file-view.js';

const LETTERS = { added: 'A', deleted: 'D', modified: 'M', renamed: 'R' };

/** The names of the changed files. It is one tab stop, and the arrow keys move within it. */
export function FileList({
  files,
  flagged,
  onPick,
}: {
  files: FileDiff[];
  /** The paths that have a concern. */
  flagged: Set<string>;
  onPick: (path: string) => void;
}): VNode {
  const [picked, setPicked] = useState(0);
  const current = Math.min(picked, files.length - 1);
  function move(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const targets = {
      ArrowDown: current + 1,
      ArrowUp: current - 1,
      Home: 0,
      End: files.length - 1,
    };
    const target = new Map(Object.entries(targets)).get(event.key);
    if (target === undefined) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll('button')[target]?.focus();
  }
  return (
    <ul class="file-list" aria-label="Changed files" onKeyDown={move}>
      {files.map((file, index) => {
        const { path, status } = file;
        const slash = path.lastIndexOf('/') + 1;
        return (
          <li key={path}>
            <button
              type="button"
              title={path}
              tabIndex={index === current ? 0 : -1}
              onFocus={() => setPicked(index)}
              onClick={() => onPick(path)}
            >
              <abbr
                class={flagged.has(path) ? 'warn' : 'muted'}
                title={flagged.has(path) ? `${status}, with a concern` : status}
              >
                {flagged.has(path) ? <Icon shape="alert" /> : LETTERS[status]}
              </abbr>
              <span class="path">
                <span class="muted">{path.slice(0, slash)}</span>
                <span>{path.slice(slash)}</span>
              </span>
              {file.added + file.removed > 0 && <LineCounts {...file} />}
            </button>
          </li>
        );
      })}
    </ul>
  );
}
