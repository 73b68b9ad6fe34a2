import { type Agent } from '@ci/agent';
import { ABILITIES } from '@ci/agent/internal';
import { findBubblewrapProblem } from '@ci/sandbox/internal';
import { type Config, IterateError } from '@ci/schema';
import type { AgentRef } from '@ci/schema/internal';

export type Isolation = 'bubblewrap' | 'copy';

/** @throws IterateError if bubblewrap is required, and cannot be used. */
export async function chooseIsolation(
  wanted: Config['isolation'],
  { env, agent }: { env: NodeJS.ProcessEnv; agent?: Agent },
  agents: AgentRef[],
): Promise<{ isolation: Isolation; warnings: string[] }> {
  if (wanted === 'copy') return { isolation: 'copy', warnings: [] };
  const unfit = agents.find(({ type }) => !(type ? ABILITIES[type] : agent)?.canBeWrapped);
  const problem = unfit
    ? `${unfit.type ? `${unfit.name}, as root,` : 'this agent'} cannot run within bubblewrap`
    : await findBubblewrapProblem(env);
  if (!problem) return { isolation: 'bubblewrap', warnings: [] };
  if (wanted === 'bubblewrap') {
    throw new IterateError('NO_ISOLATION', `Isolation by bubblewrap is demanded, but ${problem}`, {
      hint: 'Install it (apt install bubblewrap) and permit user namespaces, or use --isolation copy.',
    });
  }
  const warning = `Mounts are copies, since ${problem}. A change to a read-only one fails its step, but nothing keeps a step from other paths.`;
  return { isolation: 'copy', warnings: [warning] };
}
