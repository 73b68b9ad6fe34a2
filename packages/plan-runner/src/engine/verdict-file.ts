import { PRIVATE, writeAtomic } from '@ci/files';
import { type CheckResult, formatTime, type Verdict } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { fenced } from '../prompts/render.js';

/** Writes a verdict as Markdown, with the results of the checks that ran before the review. */
export function writeVerdict(
  { path, title }: Step['verdictFile'],
  { verdict, summary, issues }: Verdict,
  checks: CheckResult[] = [],
): void {
  const describe = ({ passed, command, ended, output }: CheckResult): string =>
    passed
      ? `- Passed: \`${command}\``
      : `- Failed: \`${command}\` (${ended})\n\n${fenced(output)}\n`;
  const sections = [
    `# ${title}: ${verdict}`,
    formatTime(Date.now()),
    summary,
    ...(issues.length > 0 ? ['## Issues', issues.map((issue) => `- ${issue}`).join('\n')] : []),
    ...(checks.length > 0 ? ['## Checks', checks.map(describe).join('\n')] : []),
  ];
  writeAtomic(path, `${sections.join('\n\n').trimEnd()}\n`, PRIVATE);
}
