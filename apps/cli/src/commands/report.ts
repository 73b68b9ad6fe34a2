import { resolve } from 'node:path';
import { oneLine } from '@ci/files';
import { currentProject } from '../current-project.js';
import { printDone, printJson } from '../output/print.js';
import { writeReport } from '../web/write-report.js';

export interface ReportFlags {
  out?: string;
  json?: boolean;
}

export async function report(name: string, { out, json }: ReportFlags): Promise<void> {
  const project = currentProject();
  const { path, overview } = await writeReport(project, name, out && resolve(out));
  if (json) return printJson({ name, path, standing: overview.standing });
  printDone(project, `Wrote the report of ${name}`, [`  ${oneLine(path)}`]);
}
