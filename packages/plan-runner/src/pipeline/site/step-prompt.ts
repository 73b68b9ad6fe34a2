import { clip, isCrash } from '@ci/schema/internal';
import { describeEnding } from '@ci/status/internal';
import type { Run } from '../../engine/run.js';
import { fenced, render } from '../../prompts/render.js';
import template from '../../prompts/step.md';
import type { StepInFolder } from './step-folder.js';

const LONGEST_SCHEMA = 50_000;

/** All that a step's agent is told, beside its persona's CLAUDE.md. The words are in `step.md`. */
export function stepPrompt(run: Run, step: StepInFolder): string {
  const { mounts, injections, artifacts, contract } = step.definition;
  const { report, results, verdict } = run.stateOf(step);
  const schema = contract?.type === 'json_schema' ? contract : undefined;
  const failures = {
    crash: report && isCrash(report.ending) && describeEnding(report.ending),
    problems: report?.ending.kind === 'finished' && report.problems,
    failedChecks: results
      .filter(({ passed }) => !passed)
      .map((it) => ({ ...it, output: it.output && fenced(it.output) })),
    review: verdict?.verdict === 'fail' && verdict,
    denials: report?.denials,
  };
  return render(template, {
    task: step.task.trim(),
    id: step.id,
    root: step.root,
    mounts: mounts.map(({ target, mode }) => ({ target, isWritable: mode === 'readwrite' })),
    injections,
    artifacts,
    schema: schema && {
      source: schema.source,
      text: fenced(clip(JSON.stringify(schema.schema, null, 2), LONGEST_SCHEMA), 'json'),
    },
    commands: step.checks.slice(schema ? 1 : 0),
    hasTerms: artifacts.length + step.checks.length > 0,
    notes: run.steering.notes(),
    ...failures,
    somethingFailed: Object.values(failures).flat().some(Boolean),
  });
}
