import { oneLine } from '@ci/files';
import { type CommitsEvidence, judgeCommits } from '@ci/plan-runner';
import type { CheckResult } from '@ci/schema';
import { describeLevel } from '@ci/status/internal';
import { currentProject } from '../current-project.js';
import { EXIT_CODE_OF } from '../exit-codes.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { interruptible } from '../interruptible.js';
import {
  type Colors,
  chooseColors,
  type Lines,
  print,
  printJson,
  printWarnings,
} from '../output/print.js';
import { checkLines } from '../output/step-lines.js';

interface EvidenceFlags {
  base?: string;
  json?: boolean;
}

export async function evidence(flags: EvidenceFlags): Promise<void> {
  const { base, json } = flags;
  const project = currentProject();
  const colors = chooseColors(project.config.colors);
  function onCheck(result: CheckResult): void {
    if (!json) print(checkLines({ checks: [result.command], results: [result] }, colors));
  }
  const onNotice = (text: string): void => printWarnings([text]);
  const request = {
    project,
    base,
    options: toRunOptions(flags),
    env: process.env,
    onCheck,
    onNotice,
  };
  if (!json) print(['Running the checks with the work, then without it and on any mutants']);
  const found = await interruptible((signal) => judgeCommits({ ...request, signal }));

  const isProven = found.level === 'tested' && found.concerns.length === 0;
  process.exitCode = EXIT_CODE_OF[isProven ? 'completed' : 'failed'];
  if (json) printJson(found);
  else print(['', ...findingLines(found, colors)]);
}

function findingLines(found: CommitsEvidence, { bold, green, red, yellow }: Colors): Lines {
  const { level, base, checks, concerns, mutants } = found;
  const verdict = checks.every(({ passed }) => passed)
    ? describeLevel(level, found)
    : 'Unverified: the checks fail with the work';
  const color = level !== 'tested' ? red : concerns.length > 0 ? yellow : green;
  return [
    `${bold(color(oneLine(verdict)))} (since ${base.slice(0, 7)})`,
    ...mutants.map(
      ({ path, line, change, killed }) =>
        `  ${killed ? `${green('✓')} Killed  ` : `${yellow('!')} Survived`} ${oneLine(`${path}:${line}: ${change}`)}`,
    ),
    ...concerns
      .filter(({ kind }) => kind !== 'mutant-survived')
      .map(({ path, message }) => `  ${yellow('!')} Concern  ${oneLine(`${path}: ${message}`)}`),
  ];
}
