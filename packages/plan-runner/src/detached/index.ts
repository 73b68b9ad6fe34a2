// The program that `detach` starts. It is the only file in this package that may use its
// process's signals and streams.

import { serveDetached } from '../control/detach-run.js';
import { prepareRun } from '../control/prepare-run.js';
import { run } from '../control/run.js';
import type { UpstreamPlugin, WorkersPlugin } from '../model/host.js';

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());

await serveDetached(process, async ({ project, order, modules, onEvent }) => {
  const load = async (
    url?: string,
  ): Promise<{ workers?: WorkersPlugin; pullRequests?: UpstreamPlugin }> =>
    url ? ((await import(url)) as object) : {};
  const { workers } = await load(modules.workers);
  const { pullRequests: upstream } = await load(modules.upstream);
  const prepared = await prepareRun({ ...order, project, env: process.env });
  return run(prepared, { signal: stop.signal, onEvent, workers, upstream });
});
