import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Abilities, isAllowedBy, rulesForCheck } from '@ci/agent/internal';
import { clip, type Denial, isCrash, listSome, shellJoin, type Violation } from '@ci/schema';
import { describeEnding } from '@ci/status/internal';
import type { AttemptSpec } from '../model/attempt.js';
import { isVisible, namesStep, visibleCommands } from '../model/check.js';
import { ownVersionsDir, type Place, type ProtectedFolder } from '../model/place.js';
import { contradictsItself, isFailure, isTry, wantsEvidence } from '../model/proof.js';
import followUp from '../prompts/follow-up.md';
import gate from '../prompts/gate.md';
import permitted from '../prompts/permitted.md';
import phase from '../prompts/phase.md';
import proof from '../prompts/proof.md';
import { fenced, render, withFullStop } from '../prompts/render.js';
import soFar from '../prompts/so-far.md';
import step from '../prompts/step.md';
import stepEnd from '../prompts/step-end.md';
import oneTry from '../prompts/try.md';
import goal from '../prompts/work.md';
import { originalOf } from '../protection/originals.js';

const TEMPLATES = { goal, phase, 'follow-up': followUp, step, try: oneTry };

const MAX_VIOLATIONS = 20;
const MAX_CONFLICTS = 50;
const MAX_FILES = 10;
/** For all earlier tries together. This is about 6,000 tokens. */
const MAX_TRIES_LENGTH = 24_000;

/** Builds the prompt for a fresh agent from the step's template. */
export function workPrompt(
  spec: AttemptSpec,
  place: Place,
  notes: string[],
  abilities: Abilities,
): string {
  const { past, settings } = spec;
  const { task, briefing, policy, todoFile, workingDir, statusFile } = spec.step;
  const checks = visibleCommands(spec.checks);
  const failures = describeFailures(spec, place);
  const { completed, total } = past.progress ?? {};
  const view = {
    attempt: spec.attempt,
    root: place.root,
    branch: settings.branch,
    hasHooks: settings.branch && settings.commit.hooks,
    task,
    notes,
    dependencies: spec.dependencies.map(({ name, summary, files }) => ({
      name,
      summary: withFullStop(summary),
      files: listSome(files, MAX_FILES),
    })),
    unproven: listSome(spec.unproven ?? [], MAX_FILES),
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
    hasHiddenChecks: !spec.checks.every(isVisible),
    baseline: describeBaseline(spec),
    passedBefore: spec.unproven?.length ? [] : listPassedBefore(spec),
    wantsTests: wantsEvidence(policy) && spec.checks.length > 0,
    requiresTests: policy.evidence === 'require',
    mayReview: policy.reviewsDoubts,
    freezesFailingTests: spec.mayFreezeTests,
    permitted: describePermissions(spec, place, abilities),
    protect: settings.protect,
    freeze: settings.freeze,
    verify: policy.verify,
    proofs: [...spec.checks, ...settings.protect, ...settings.freeze].length > 0 || policy.verify,
    search: describeSearch(spec),
    ...briefing.view,
  };
  const hasBefore = view.baseline.length + view.passedBefore.length > 0;
  return render(
    TEMPLATES[isTry(policy) ? 'try' : briefing.template],
    { ...view, hasBefore },
    { soFar, gate, proof, permitted, stepEnd },
  );
}

function describeSearch({ search, past }: AttemptSpec): object | undefined {
  if (!search) return undefined;
  const share = Math.floor(MAX_TRIES_LENGTH / Math.max(1, search.tries.length));
  const tries = search.tries.map(({ attempt, idea, isKept, result }) =>
    clip(
      `${attempt}. ${isKept ? 'Kept' : 'Dropped'}: ${withFullStop(clip(idea, Math.floor(share * 0.6))) || 'No summary.'} Result: ${result}`,
      share,
    ),
  );
  return {
    ...search,
    tries,
    failure: search.failure && fenced(search.failure),
    begun: listSome(past.touched ?? [], MAX_FILES),
  };
}

function listPassedBefore({ baseline, checks, step, wereChecksPassing }: AttemptSpec): string[] {
  return wereChecksPassing
    ? visibleCommands(checks).filter(
        (it) => !step.policy.ownChecks?.includes(it) && !namesStep({ command: it }),
      )
    : baseline.flatMap(({ command, passed }) => (passed ? command : []));
}

/** The baseline's failures. A failure's output is left out once the step has a newer result for that check. */
function describeBaseline({ baseline, past }: AttemptSpec): object[] {
  const failed = baseline.filter(({ passed }) => !passed);
  const isNews = ({ command }: { command: string }): boolean =>
    !past.results.some((it) => it.command === command);
  return failed.map((it) => ({
    ...it,
    missing: it.missing && it.missing !== 'access',
    output: isNews(it) && it.output && fenced(it.output),
  }));
}

/** The commands that an agent may run without a rule: the checks that it knows of, and its measure. */
export function listRunnable({ checks, step: { measure } }: AttemptSpec): string[] {
  return [...visibleCommands(checks), ...(measure ? [measure.command] : [])];
}

function describePermissions(spec: AttemptSpec, place: Place, abilities: Abilities): object {
  const { sandbox, skipPermissions, allow } = spec.settings;
  const { commands, persona } = place.accessFor(listRunnable(spec));
  const isSandboxed =
    sandbox !== undefined || (abilities.commands === 'confined' && !skipPermissions);
  const isFree = !isSandboxed && (skipPermissions || allow.includes('Bash'));
  return {
    isSandboxed,
    areChecksSandboxed: sandbox !== undefined,
    hosts: sandbox?.hosts.join(', '),
    isFree,
    isListed: !isSandboxed && !isFree,
    hasFileCommands: abilities.hasFileCommands,
    commands,
    rules: [...allow, ...(persona?.allow ?? [])],
  };
}

/** The last attempt's denied calls, except those that the user has allowed since. */
function findStillDenied({ settings, checks, past }: AttemptSpec): Denial[] {
  const { sandbox, skipPermissions, allow } = settings;
  const rules = [
    ...allow,
    ...visibleCommands(checks).flatMap(rulesForCheck),
    ...(sandbox ? ['Bash'] : []),
  ];
  return skipPermissions ? [] : (past.work?.denials ?? []).filter((it) => !isAllowedBy(it, rules));
}

function describeMerge({ merge, step }: AttemptSpec): object | undefined {
  return (
    merge && {
      incoming: merge.incoming,
      others: listSome(merge.others, 10) || 'other commits',
      ownVersions: ownVersionsDir(step),
      conflicts: merge.conflicts.slice(0, MAX_CONFLICTS),
      messages: merge.messages.slice(0, MAX_CONFLICTS),
    }
  );
}

function describeFailures(spec: AttemptSpec, place: Place): object {
  const { past, protection, step } = spec;
  const { work, results, verdict } = past;
  const { ending, claim, claimProblem } = work ?? {};
  const finished = ending?.kind === 'finished';
  const judged =
    past.history.at(-1)?.isUndone || verdict || results.some(isFailure) ? undefined : past.evidence;
  const failed = results.filter(({ passed, isHidden }) => !passed && !isHidden);
  return {
    crash: ending && isCrash(ending) && `${describeEnding(ending)}.`,
    claimProblem,
    noClaim: finished && !claim && !claimProblem && step.policy.doneWhen !== 'artifacts',
    unfinished: claim?.complete === false && step.policy.startsClean,
    contradiction: claim && contradictsItself(claim) && claim.progress,
    problems: finished && work?.problems,
    gateFindings: past.gateFindings,
    stranded: listSome(work?.strandedFiles ?? [], MAX_FILES),
    violations: [...protection.violations, ...(past.frozenEdits ?? [])]
      .filter(({ kind }) => kind === 'file')
      .slice(0, MAX_VIOLATIONS)
      .map((it) => ({
        ...it,
        remedy: place.protectedFolder && remedyFor(place.protectedFolder, it),
      })),
    failedChecks: failed.map((it) => ({ ...it, output: it.output && fenced(it.output) })),
    hiddenCheckFailed: results.some(({ passed, isHidden }) => !passed && isHidden),
    ignored: [...new Set(failed.flatMap(({ ignoredFiles = [] }) => ignoredFiles))],
    isUnseen: judged?.doubt === 'unseen' && step.policy.evidence === 'require',
    survivors: judged?.mutants.filter(({ killed }) => !killed),
    review: verdict?.verdict === 'fail' && verdict,
    denials: findStillDenied(spec),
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
