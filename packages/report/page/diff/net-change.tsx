import { type Concern, plural } from '@ci/schema';
import type { ComponentChildren, VNode } from 'preact';
import { memo } from 'preact/compat';
import { useMemo, useState } from 'preact/hooks';
import type { Deliverables, Diff, FileDiff } from '../../src/model.js';
import { Section } from '../frame.js';
import type { Loaders } from '../loaders.js';
import { Reason } from '../status.js';
import { FileList } from './file-list.js';
import { countLines, FileView, LineCounts, MAX_EAGER_LINES } from './file-view.js';

interface Props {
  deliverables: Deliverables;
  concerns: Concern[];
  largeFile: Loaders['largeFile'];
  /** Loads the latest changes. It is set only while a live run has changed more than is shown. */
  onRefresh?: () => void;
  /** Given once a review has been sent: whether only the change since then is shown. */
  since?: { isOn: boolean; toggle(this: void): void };
  /** The bar that sends comments. Without it, none can be written. */
  children?: ComponentChildren;
}

/** Everything that the run has changed, file by file. Files with a concern come first, and generated ones last. */
export function NetChange({
  deliverables,
  concerns,
  largeFile,
  onRefresh,
  since,
  children,
}: Props): VNode {
  const { change, isUnlanded } = deliverables;
  const [search, setSearch] = useState('');
  const toggle = since && (
    <label>
      <input type="checkbox" checked={since.isOn} onChange={since.toggle} /> Only since your review
    </label>
  );
  if (!change)
    return (
      <Section title="The whole change" id="change" aside={toggle}>
        <p class="card padded muted">Git no longer has the checkpoints that this is read from.</p>
      </Section>
    );
  const aside = (
    <span class="filters muted">
      {onRefresh && (
        <button type="button" onClick={onRefresh}>
          More has changed. Show it
        </button>
      )}
      {toggle}
      <Totals change={change} />{' '}
    </span>
  );
  return (
    <Section
      title={since?.isOn ? 'The change since your review' : 'The whole change'}
      id="change"
      aside={aside}
    >
      <div class="review">
        {isUnlanded && (
          <p class="banner plain">
            This is the work so far. It is not proven, and not on the branch.
          </p>
        )}
        <Concerns concerns={concerns} />
        {change.files.length === 0 ? (
          <p class="card padded muted">On balance, no file has changed.</p>
        ) : (
          <Files
            {...{ change, search, largeFile }}
            onSearch={setSearch}
            concerns={JSON.stringify(concerns)}
            isCommentable={Boolean(children)}
          />
        )}
        {children}
      </div>
    </Section>
  );
}

export function Totals({ change: { files, moreFiles } }: { change: Diff }): VNode {
  const sum = (count: 'added' | 'removed'): number => files.reduce((all, it) => all + it[count], 0);
  return (
    <span>
      {plural(files.length + moreFiles, 'file')} changed{' '}
      <LineCounts added={sum('added')} removed={sum('removed')} />
    </span>
  );
}

export function Concerns({ concerns }: { concerns: Concern[] }): VNode | null {
  if (concerns.length === 0) return null;
  return (
    <div class="banner warn">
      <strong>This may have weakened the proof</strong>
      <ul class="concerns">
        {concerns.map(({ path, message }) => (
          <li key={path + message}>
            <button type="button" class="link" onClick={() => showInChange(path)}>
              <code>{path}</code>
            </button>
            : <Reason text={message} />
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Scrolls to the whole change or to one of its files, and moves the keyboard's focus there. */
export function showInChange(path?: string): void {
  const section = document.getElementById('change');
  const panel = [...(section?.querySelectorAll('details') ?? [])].find(
    (it) => it.dataset.path === path,
  );
  if (panel) panel.open = true;
  (panel ?? section)?.querySelector<HTMLElement>('summary, h2')?.focus({ preventScroll: true });
  (panel ?? section)?.scrollIntoView({ block: 'start' });
}

interface FilesProps extends Pick<Props, 'largeFile'> {
  change: Diff;
  /**
   * The concerns as JSON, so that `memo` compares them by value and an update does not redraw every
   * file.
   */
  concerns: string;
  isCommentable: boolean;
  search: string;
  onSearch: (search: string) => void;
}

const Files = memo(function Files({
  change,
  search,
  onSearch,
  largeFile,
  isCommentable,
  ...props
}: FilesProps): VNode {
  const concerns = useMemo(() => JSON.parse(props.concerns) as Concern[], [props.concerns]);
  const flagged = new Set(concerns.map(({ path }) => path));
  const rank = (file: FileDiff): number => (flagged.has(file.path) ? 0 : file.isGenerated ? 2 : 1);
  const files = change.files
    .filter(({ path, from = '' }) =>
      `${path}\n${from}`.toLowerCase().includes(search.trim().toLowerCase()),
    )
    .sort((a, b) => rank(a) - rank(b));
  let lines = 0;
  return (
    <div class="files">
      <nav class="card" aria-label="Files">
        <input
          type="search"
          aria-label="Filter the files"
          placeholder="Filter the files"
          value={search}
          onInput={(event) => onSearch(event.currentTarget.value)}
        />
        <FileList files={files} flagged={flagged} onPick={showInChange} />
      </nav>
      <div class="diffs">
        {files.map((file) => {
          lines += file.isGenerated ? 0 : countLines(file);
          return (
            <FileView
              key={file.path}
              file={file}
              isOpen={!file.isGenerated || flagged.has(file.path)}
              isLazy={lines > MAX_EAGER_LINES}
              isCommentable={isCommentable}
              loadLarge={largeFile && ((path) => largeFile({ path, net: true }))}
              concerns={
                flagged.has(file.path)
                  ? concerns.filter(({ path }) => path === file.path)
                  : undefined
              }
            />
          );
        })}
        {files.length === 0 && <p class="muted">No file has that in its name.</p>}
        {change.moreFiles > 0 && (
          <p class="muted">
            and {plural(change.moreFiles, 'more file')}, which "claude-iterate diff" prints
          </p>
        )}
      </div>
    </div>
  );
});
