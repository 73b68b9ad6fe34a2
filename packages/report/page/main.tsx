import { render } from 'preact';
import type { Report } from '../src/model.js';
import { Dashboard } from './dashboard.js';
import { formatDate } from './format.js';
import { Frame } from './frame.js';
import { RunView } from './run/run-view.js';
import './styles/base.css';
import './styles/run.css';
import './styles/charts.css';
import './styles/diff.css';
import './styles/review.css';

const report = JSON.parse(
  document.getElementById('report')?.textContent ?? 'null',
) as Report | null;

render(
  report ? (
    <Frame aside={<span class="muted">Written {formatDate(report.writtenAt)}</span>}>
      <RunView
        {...report}
        now={report.writtenAt}
        loaders={{
          diff: async (index) => report.diffs[index],
          deliverables: async () => report.deliverables,
        }}
      />
    </Frame>
  ) : (
    <Dashboard />
  ),
  document.getElementById('app') ?? document.body,
);
