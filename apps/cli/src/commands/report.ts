import { resolve } from 'node:path';
import { oneLine } from '@ci/files';
import { type ReportRequest, renderReport, writeReport } from '@ci/report';
import { IterateError } from '@ci/schema';
import { currentProject } from '../current-project.js';
import { STDOUT, write } from '../output/descriptor.js';
import { printDone, printJson } from '../output/print.js';

interface ReportFlags extends Pick<ReportRequest, 'format'> {
  out?: string;
  json?: boolean;
}

export async function report(name: string, { out, format, json }: ReportFlags): Promise<void> {
  if ((out === '-' && json) || out?.endsWith('/'))
    throw new IterateError('INVALID_OPTION', `--out must name a file, not '${out}'`, {
      hint: 'For example: --out report.html',
    });
  const project = currentProject();
  const request = { project, name, format, env: process.env };
  if (out === '-') return write(STDOUT, await renderReport(request));
  const { path, standing } = await writeReport({ ...request, out: out && resolve(out) });
  if (json) return printJson({ name, path, standing });
  printDone(project, `Wrote the report of ${name}`, [`  ${oneLine(path)}`]);
}
