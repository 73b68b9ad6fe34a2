import type { Metadata, Outcome } from '@ci/schema';
import { isDone } from '@ci/status/internal';
import { InvalidMetadataError, type Workspace } from '@ci/workspace';
import type { EventLog } from '../model/event-log.js';

const STATUS_AFTER: Record<Outcome, Metadata['status']> = {
  completed: 'completed',
  error: 'error',
  failed: 'error',
  stalled: 'in_progress',
  blocked: 'in_progress',
  limit: 'in_progress',
  interrupted: 'in_progress',
};

/** Brings the status and counters in `.metadata.json` into line with the journal. */
export async function syncMetadata(
  workspace: Workspace,
  log: EventLog,
  outcome?: Outcome,
): Promise<void> {
  const { state } = log;
  const executionIterations = state.steps.reduce((sum, step) => sum + step.attempts, 0);
  const meanwhile = isDone(state) ? 'completed' : 'in_progress';
  try {
    const { setupIterations } = await workspace.getMetadata();
    await workspace.updateMetadata({
      status: outcome ? STATUS_AFTER[outcome] : meanwhile,
      executionIterations,
      totalIterations: setupIterations + executionIterations,
      lastRun: new Date().toISOString(),
    });
  } catch (error) {
    if (!(error instanceof InvalidMetadataError)) throw error;
    log.notice(`${error.message}. The run goes on; correct the file before the next start.`);
  }
}
