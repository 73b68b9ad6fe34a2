import { isUtf8 } from 'node:buffer';
import { IterateError, type StepOutline } from '@ci/schema';
import { applyEdits } from 'jsonc-parser';
import { matchPhases } from './match-phases.js';
import { parsePlan } from './parse/parse-plan.js';

type Identity = Pick<StepOutline, 'id' | 'label' | 'title' | 'digest'>;

/** Marks steps in a plan, and changes no other byte of it. */
export function tickFile(content: Buffer, file: string, steps?: Identity[]): string {
  if (!isUtf8(content))
    throw new IterateError('INVALID_PLAN', `--tick cannot write to ${file}, which is not UTF-8`, {
      hint: 'Save it as UTF-8, or leave out --tick.',
    });
  const [, byteOrderMark = '', text = ''] = /^(\ufeff?)(.*)/s.exec(content.toString()) ?? [];
  return byteOrderMark + tickPlan(text, file, steps);
}

/** @throws IterateError if the plan lacks one of the steps. */
export function tickPlan(text: string, file: string, steps?: Identity[]): string {
  const { phases } = parsePlan(text, file, { independent: true });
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
