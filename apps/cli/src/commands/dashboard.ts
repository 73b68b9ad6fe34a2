import { currentProject } from '../current-project.js';
import { SIGNALS } from '../interruptible.js';
import { printDone, printJson } from '../output/print.js';
import { serveDashboard } from '../web/server.js';

export interface DashboardFlags {
  port?: number;
  json?: boolean;
}

export async function dashboard(flags: DashboardFlags): Promise<void> {
  const project = currentProject();
  const server = await serveDashboard(project, flags.port);
  const { url, port } = server;
  for (const signal of SIGNALS) process.once(signal, () => server.close());
  if (flags.json) return printJson({ url, port });
  printDone(project, 'The dashboard is at', [
    `  ${url}`,
    '',
    "Whoever has that address can steer this project's runs. Ctrl+C ends the dashboard, and no run.",
  ]);
}
