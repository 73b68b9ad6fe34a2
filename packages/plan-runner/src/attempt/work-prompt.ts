import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isCrash, listSome, shellJoin, type Violation } from '@ci/schema/internal';
import { describeEnding } from '@ci/status/internal';
import type { AttemptSpec } from '../model/attempt.js';
import type { Place, ProtectedFolder } from '../model/place.js';
import { contradictsItself } from '../model/proof.js';
import { ownVersionsDir } from '../model/step.js';
import phase from '../prompts/phase.md';
import proof from '../prompts/proof.md';
import { fenced, render, withFullStop } from '../prompts/render.js';
import soFar from '../prompts/so-far.md';
import step from '../prompts/step.md';
import goal from '../prompts/work.md';
import { originalOf } from '../protection/originals.js';

const TEMPLATES = { goal, phase, step };

const MOST_VIOLATIONS = 20;
const MOST_CONFLICTS = 50;
const MOST_FILES = 10;

/** All that a fresh agent is told. The words are in the step's template. */
export function workPrompt(spec: AttemptSpec, place: Place, notes: string[]): string {
  const { past, settings } = spec;
  const { task, briefing, policy, todoFile, workingDir, statusFile } = spec.step;
  const checks = spec.checks.map(({ command }) => command);
  const failures = describeFailures(spec, place);
  const { completed, total } = past.progress ?? {};
  const view = {
    attempt: spec.attempt,
    root: place.root,
    branch: settings.branch,
    task,
    notes,
    dependencies: spec.dependencies.map(({ name, summary, files }) => ({
      name,
      summary: withFullStop(summary),
      files: listSome(files, MOST_FILES),
    })),
    merge: describeMerge(spec),
    history: past.history.map((it) => ({
      ...it,
      summary: withFullStop(it.summary) || 'No summary.',
      files: listSome(it.files, it.files.length, it.fileCount) || 'no project file',
    })),
    ...failures,
    somethingFailed: Object.values(failures).flat().some(Boolean),
    loop: settings.mode === 'loop',
    progress: total !== undefined && `${completed} of ${total}`,
    todoFile,
    workingDir,
    statusFile,
    checks,
    protect: settings.protect,
    verify: policy.verify,
    proofs: checks.length > 0 || settings.protect.length > 0 || policy.verify,
    ...briefing.view,
  };
  return render(TEMPLATES[briefing.template], view, { soFar, proof });
}

function describeMerge({ merge, step }: AttemptSpec): object | undefined {
  return (
    merge && {
      others: listSome(merge.others, 10) || 'other commits',
      ownVersions: ownVersionsDir(step),
      conflicts: merge.conflicts.slice(0, MOST_CONFLICTS),
      messages: merge.messages.slice(0, MOST_CONFLICTS),
    }
  );
}

function describeFailures({ past, protection, step }: AttemptSpec, place: Place): object {
  const { work, results, verdict } = past;
  const { ending, claim, claimProblem } = work ?? {};
  const finished = ending?.kind === 'finished';
  const failed = results.filter(({ passed }) => !passed);
  return {
    crash: ending && isCrash(ending) && `${describeEnding(ending)}.`,
    claimProblem,
    noClaim: finished && !claim && !claimProblem && step.policy.doneWhen !== 'artifacts',
    unfinished: claim?.complete === false && step.policy.startsClean,
    contradiction: claim && contradictsItself(claim) && claim.progress,
    problems: finished && work?.problems,
    stranded: listSome(work?.strandedFiles ?? [], MOST_FILES),
    violations: protection.violations
      .filter(({ kind }) => kind === 'file')
      .slice(0, MOST_VIOLATIONS)
      .map((it) => ({
        ...it,
        remedy: place.protectedFolder && remedyFor(place.protectedFolder, it),
      })),
    failedChecks: failed.map((it) => ({ ...it, output: it.output && fenced(it.output) })),
    ignored: [...new Set(failed.flatMap(({ ignoredFiles = [] }) => ignoredFiles))],
    review: verdict?.verdict === 'fail' && verdict,
    denials: work?.denials,
    blockers: claim?.blockers,
  };
}

function remedyFor(folder: ProtectedFolder, { name, change }: Violation): string | undefined {
  const file = join(folder.root, name);
  if (change === 'added') return shellJoin(['rm', file]);
  const original = originalOf(folder.originalsDir, name);
  if (!existsSync(original)) return undefined;
  // A copy onto a file would keep that file's mode.
  return `${shellJoin(['rm', '-f', file])} && ${shellJoin(['cp', original, file])}`;
}
