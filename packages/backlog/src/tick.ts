import { isUtf8 } from 'node:buffer';
import { IterateError } from '@ci/schema';
import { applyEdits } from 'jsonc-parser';
import { type Identity, matchPhases } from './match-phases.js';
import { parsePlan } from './parse/parse-plan.js';

/** Marks steps in a plan, and changes no other byte of it. */
export function tickFile(
  content: Buffer,
  file: string,
  steps?: Identity[],
  reading = steps,
): string {
  if (!isUtf8(content))
    throw new IterateError('INVALID_PLAN', `--tick cannot write to ${file}, which is not UTF-8`, {
      hint: 'Save it as UTF-8, or leave out --tick.',
    });
  const [, byteOrderMark = '', text = ''] = /^(\ufeff?)(.*)/s.exec(content.toString()) ?? [];
  return byteOrderMark + tickPlan(text, file, steps, reading);
}

/** `reading` is all of the plan's phases, for a file that has several readings. @throws IterateError if the plan lacks a step. */
export function tickPlan(text: string, file: string, steps?: Identity[], reading = steps): string {
  const { phases } = parsePlan(text, file, { independent: true, reading });
  const matches = steps && matchPhases(steps, phases);
  const missing = steps?.find((step) => !matches?.has(step));
  if (missing)
    throw new IterateError('INVALID_PLAN', `${file} lacks ${missing.label}`, {
      hint: 'Put it back.',
    });
  const edits = [...(matches?.values() ?? phases)].flatMap(({ tick = [] }) => tick);
  // Two phases may share a line in a record of progress, so edits at the same offset are made once.
  return applyEdits(text, [...new Map(edits.map((it) => [it.offset, it])).values()]);
}
