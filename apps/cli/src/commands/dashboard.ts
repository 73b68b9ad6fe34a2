import { currentProject } from '../current-project.js';
import { SIGNALS } from '../interruptible.js';
import { STDOUT, write } from '../output/descriptor.js';
import { chooseColors } from '../output/print.js';
import { serveDashboard } from '../web/server.js';

interface DashboardFlags {
  port?: number;
  json?: boolean;
}

export async function dashboard(flags: DashboardFlags): Promise<void> {
  const project = currentProject();
  const server = await serveDashboard(project, flags.port);
  const { url, port } = server;
  for (const signal of SIGNALS) process.once(signal, () => server.close());
  // The address must keep its token, so it is written directly: `print` would redact the token.
  if (flags.json) return write(STDOUT, `${JSON.stringify({ url, port })}\n`);
  const done = `${chooseColors(project.config.colors).green('✓')} The dashboard is at`;
  const caution =
    "Whoever has that address can steer this project's runs. Ctrl+C ends the dashboard, and no run.";
  write(STDOUT, `${done}\n  ${url}\n\n${caution}\n`);
}
