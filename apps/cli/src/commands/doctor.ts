import { oneLine } from '@ci/files';
import { examine } from '../doctor/examine.js';
import type { Finding } from '../doctor/finding.js';
import { testNotifications } from '../doctor/notifications.js';
import { chooseColors, print, printJson } from '../output/print.js';

interface DoctorFlags {
  notify?: boolean;
  json?: boolean;
}

export async function doctor({ notify, json }: DoctorFlags): Promise<void> {
  const { findings, project } = await examine({ cwd: process.cwd(), env: process.env });
  if (notify && project) findings.push(...(await testNotifications(project.config)));
  const ok = findings.every(({ status }) => status !== 'fail');
  process.exitCode = ok ? 0 : 1;
  if (json) return printJson({ ok, checks: findings });

  const { green, yellow, red } = chooseColors(project?.config.colors);
  const marks: Record<Finding['status'], string> = {
    ok: green('✓'),
    warn: yellow('!'),
    fail: red('✗'),
  };
  print([
    ...findings.flatMap(({ name, status, detail, remedy }) => [
      `${marks[status]} ${name.padEnd(10)}${oneLine(detail)}`,
      remedy && `${' '.repeat(12)}${oneLine(remedy)}`,
    ]),
    '',
    ok
      ? 'Ready to run. Sign-in is not checked here, as that would cost a model call.'
      : 'Mend what is marked ✗, then run doctor again.',
  ]);
}
