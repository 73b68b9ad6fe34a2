import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent, AgentRequest, AgentResult } from '@ci/agent';
import type { Claim, Verdict } from '@ci/schema';

/** Long enough to read the live view. */
const TOOL_MS = 800;

type UseTool = (call: string) => Promise<void>;

/** Plays an agent that claims too early, and mends the rest only when its prompt shows the failure. */
export const scriptedAgent: Agent = {
  async run(request, { signal, onActivity }): Promise<AgentResult> {
    const useTool: UseTool = async (text) => {
      onActivity({ kind: 'tool', text });
      await sleep(TOOL_MS, undefined, { signal });
    };
    const result = { costUsd: 0, text: '', denials: [] };
    try {
      const answer = await (request.access.kind === 'read' ? review : work)(request, useTool);
      return { ...result, ending: { kind: 'finished' }, answer };
    } catch (error) {
      if (signal.aborted) return { ...result, ending: { kind: 'interrupted' } };
      throw error;
    }
  },
};

async function work({ cwd, prompt, env }: AgentRequest, useTool: UseTool): Promise<void> {
  const knowsOfFailure = prompt.includes('Reduce of empty array');
  const [from, to, summary] = knowsOfFailure
    ? ['number);', 'number, 0);', 'An empty list now sums to 0.']
    : ['total - number', 'total + number', 'All tests pass now!'];

  await useTool(knowsOfFailure ? 'Read sum.test.js' : 'Read sum.js');
  await useTool('Edit sum.js');
  const file = join(cwd, 'sum.js');
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  await useTool('Write .status.json');
  const claim: Claim = { complete: true, summary, progress: { completed: 1, total: 1 } };
  writeFileSync(env.CLAUDE_ITERATE_STATUS_FILE ?? '', JSON.stringify(claim));
}

async function review({ prompt }: AgentRequest, useTool: UseTool): Promise<Verdict> {
  await useTool('Read sum.js');
  await useTool('Read sum.test.js');
  return prompt.includes('+  return numbers.reduce((total, number) => total + number, 0);')
    ? { verdict: 'pass', summary: 'Both bugs are fixed in sum.js.', issues: [] }
    : { verdict: 'fail', summary: 'The diff does not fix sum.', issues: ['Fix sum in sum.js.'] };
}
