import { keepAwake } from '@ci/agent/internal';
import { IterateError, type RunEvent } from '@ci/schema';
import { Journal, type RunState } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import { type RunResult, runJob } from '../engine/run-job.js';
import type { OpensUpstream, RunHost, StateHost } from '../model/host.js';
import { invalidOption } from '../model/invalid-option.js';
import { withoutOwnSecrets } from '../model/own-secrets.js';
import { agentsNeededBy } from './agent-registry.js';
import type { PreparedRun, Resolved } from './prepare-run.js';
import { putRunAway } from './start-fresh.js';
import { withRun } from './with-run.js';
import { withWorkspace } from './with-workspace.js';

/**
 * Starts or resumes a prepared run, and runs it until it is proven done or cannot get further.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function run(prepared: PreparedRun, given: RunHost = {}): Promise<RunResult> {
  const { project, order, env = {}, compiled } = prepared as Resolved;
  const { settings } = compiled;
  const host: StateHost = { ...given, env };
  refuseIfHostLacks(prepared, host);
  const upstream = settings.pr
    ? await (host.upstream as OpensUpstream).open({ project, name: order.name, settings }, host)
    : undefined;
  const maxCostUsd =
    settings.maxCostUsd && settings.maxCostUsd - (upstream?.spentElsewhereUsd ?? 0);
  const leftMs = upstream?.endsAt && Math.max(1, upstream.endsAt - Date.now());
  const maxTimeMs = leftMs ? Math.min(leftMs, settings.maxTimeMs ?? leftMs) : settings.maxTimeMs;
  const resolved = { ...(prepared as Resolved), env: upstream?.env ?? env };
  function onEvent(event: RunEvent, state: RunState): void {
    compiled.onEvent?.(event, state);
    upstream?.onEvent(event, state);
    return host.onEvent?.(event, state);
  }

  // Done steps count too, since a step is reopened if its check fails on the result.
  const agents = agentsNeededBy(compiled.steps.filter(({ skip }) => !skip));
  return withWorkspace(resolved, agents, async (job, agentOf) => {
    const path = workspaceFile(job.workspace.path, 'journal');
    let journal = new Journal(path);
    const letSleep = settings.keepAwake ? keepAwake(withoutOwnSecrets(resolved.env)) : undefined;
    try {
      if (journal.state.start?.time !== resolved.start.run?.start?.time)
        throw new IterateError(
          'OUTDATED',
          `Workspace '${order.name}' has run since this start was prepared`,
          { hint: 'Start it again.' },
        );
      const warnings = [
        ...job.warnings,
        ...(settings.fresh ? await putRunAway(job, { ...host, env: resolved.env }) : []),
      ];
      if (settings.fresh) journal = new Journal(path);
      const { openIntegrator } = compiled;
      const launch = {
        job: { ...job, warnings, settings: { ...settings, maxCostUsd, maxTimeMs } },
        agentOf,
        openIntegrator,
        upstream,
        journal,
      };
      return await withRun(launch, { ...host, env: resolved.env, onEvent }, runJob);
    } finally {
      letSleep?.();
      journal.close();
    }
  });
}

/** @throws IterateError if the run needs a forge or workers, and its host has not lent them. */
export function refuseIfHostLacks({ settings: { pr, queue } }: PreparedRun, host: RunHost): void {
  if (pr.value && !host.upstream)
    throw invalidOption(
      `The setting pr (${pr.source}) needs a forge`,
      'Give pullRequests of @ci/forge as upstream, or set the option pr to false.',
    );
  if (queue.value && !host.workers)
    throw invalidOption(
      'The option queue needs @ci/worker',
      'Give its workers, or set queue to the empty string.',
    );
}
