import { oneLine } from '@ci/files';
import type { Judgement } from '@ci/plan-runner';
import { formatUsd } from '@ci/schema';
import { EXIT_CODE_OF } from '../exit-codes.js';
import { type Colors, print, printJson } from './print.js';

/** Prints what `validate` or `verify` found, and sets the exit code. */
export function reportJudgement(
  name: string,
  judgement: Judgement,
  { json, colors, next }: { json?: boolean; colors: Colors; next: string },
): void {
  const { verdict, summary, issues, costUsd, reportPath } = judgement;
  process.exitCode = EXIT_CODE_OF[verdict === 'pass' ? 'completed' : 'failed'];
  if (json) return printJson({ name, ...judgement });
  print([
    '',
    colors.bold(
      verdict === 'pass' ? colors.green(`✓ ${name}: pass`) : colors.red(`✗ ${name}: fail`),
    ),
    `  ${oneLine(summary)}`,
    ...issues.map((issue) => `  - ${oneLine(issue)}`),
    '',
    `  ${colors.dim('Cost    ')}${formatUsd(costUsd)} (estimate)`,
    `  ${colors.dim('Report  ')}${oneLine(reportPath)}`,
    '',
    `  Next: ${colors.cyan(next)}`,
  ]);
}
