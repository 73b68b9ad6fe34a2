import { resolve } from 'node:path';
import { oneLine } from '@ci/files/internal';
import { IterateError } from '@ci/schema';
import { currentProject } from '../current-project.js';
import { printDone, printJson } from '../output/print.js';
import { writeReport } from '../web/write-report.js';

export interface ReportFlags {
  out?: string;
  json?: boolean;
}

export async function report(name: string, { out, json }: ReportFlags): Promise<void> {
  if (out === '-' || out?.endsWith('/'))
    throw new IterateError('INVALID_OPTION', `--out must name a file, not '${out}'`, {
      hint: 'For example: --out report.html',
    });
  const project = currentProject();
  const { path, overview } = await writeReport(project, name, out && resolve(out));
  if (json) return printJson({ name, path, standing: overview.standing });
  printDone(project, `Wrote the report of ${name}`, [`  ${oneLine(path)}`]);
}
