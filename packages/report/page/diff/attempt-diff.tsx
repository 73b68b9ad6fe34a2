import { listSome, plural } from '@ci/schema';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Attempt, Diff } from '../../src/model.js';
import type { Loaders } from '../loaders.js';
import { countLines, FileView, MAX_EAGER_LINES } from './file-view.js';

const MAX_OPEN_FILES = 5;

export function AttemptDiff({
  attempt: { files, fileCount },
  index,
  loaders: { diff: load, largeFile },
}: {
  attempt: Attempt;
  index: number;
  loaders: Loaders;
}): VNode {
  const [loaded, setLoaded] = useState<{ diff?: Diff }>();
  useEffect(() => void load(index).then((diff) => setLoaded({ diff })), []);
  const { diff } = loaded ?? {};
  if (!diff?.files.length) {
    return (
      <p>
        <code>{listSome(files, 20, fileCount)}</code>
        {loaded && <span class="muted block">The diff is no longer kept.</span>}
      </p>
    );
  }
  // The runner counts a rename as two files.
  const listed = diff.files.length + diff.files.filter(({ from }) => from).length;
  const more = diff.moreFiles || fileCount - listed;
  return (
    <>
      {diff.files.map((file) => (
        <FileView
          key={file.path}
          file={file}
          isOpen={diff.files.length <= MAX_OPEN_FILES && !file.isGenerated}
          isLazy={countLines(file) > MAX_EAGER_LINES}
          loadLarge={largeFile && ((path) => largeFile({ path, entry: index }))}
        />
      ))}
      {more > 0 && <p class="muted">and {plural(more, 'more file')}</p>}
    </>
  );
}
