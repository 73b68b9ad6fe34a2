import { plural } from '@ci/schema';
import type { VNode } from 'preact';
import type { Deliverables, Step } from '../../src/model.js';
import { countLines, FileView } from '../diff/file-view.js';
import { Section } from '../frame.js';
import type { Loaders } from '../loaders.js';
import { Badge } from '../status.js';

const MAX_OPEN_LINES = 40;

/** Lists each pipeline step that has begun, with its folder and its artifacts. */
export function StepResults({
  steps,
  artifacts,
  largeFile,
}: Pick<Loaders, 'largeFile'> & {
  steps: Step[];
  artifacts: Deliverables['artifacts'];
}): VNode | null {
  const begun = steps.filter(({ key, folder }) => folder || artifacts[key]);
  if (begun.length === 0) return null;
  return (
    <Section title="Folders and artifacts">
      <ul class="card rows">
        {begun.map(({ key, name, standing, folder }) => (
          <li key={key} class="step-result">
            <p>
              <Badge status={standing} /> <strong>{name}</strong>
            </p>
            <code class="muted">{folder}</code>
            {artifacts[key]?.files.map((file) => (
              <FileView
                key={file.path}
                file={file}
                isWhole
                isOpen={countLines(file) <= MAX_OPEN_LINES}
                loadLarge={largeFile && ((path) => largeFile({ path, artifactOf: key }))}
              />
            ))}
            {Boolean(artifacts[key]?.moreFiles) && (
              <p class="muted">and {plural(artifacts[key]?.moreFiles ?? 0, 'more file')}</p>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
