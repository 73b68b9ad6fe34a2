import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent, AgentRequest, AgentResult } from '@ci/agent';
import type { Claim, Verdict } from '@ci/schema';

/** Each tool call takes this long, so that a person can read the live view. */
const TOOL_MS = 500;
const LIMIT_MS = 1000;

const SOLUTIONS: Record<
  string,
  { name: string; summary: string; imports?: string[]; body: string }
> = {
  1: {
    name: 'sum',
    summary: 'An empty list now sums to 0.',
    body: 'return numbers.reduce((total, number) => total + number, 0);',
  },
  2: {
    name: 'median',
    summary: 'Added median.',
    body: 'const sorted = numbers.toSorted((a, b) => a - b);\n  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;',
  },
  3: {
    name: 'range',
    summary: 'Added range.',
    body: 'return Math.max(...numbers) - Math.min(...numbers);',
  },
  4: {
    name: 'describe',
    summary: 'Added describe.',
    imports: ['median', 'range', 'sum'],
    body: 'return { sum: sum(numbers), median: median(numbers), range: range(numbers) };',
  },
};

type UseTool = (call: string) => Promise<void>;
type Solution = (typeof SOLUTIONS)[string];

/**
 * Plays the demo's agents. The agent of the first phase claims completion too early, and finishes
 * the fix only once its prompt shows the failure. The agent of the last phase hits a usage limit
 * once.
 */
export function scriptedAgent(): Agent {
  let hasMetLimit = false;
  return {
    async run(request, { signal, onActivity }): Promise<AgentResult> {
      const result = { costUsd: 0, text: '', denials: [] };
      const solution = SOLUTIONS[request.env.CLAUDE_ITERATE_STEP ?? ''];
      if (!solution) throw new Error('The demo has no script for this phase');
      if (solution.imports && !hasMetLimit) {
        hasMetLimit = true;
        const resetsAt = new Date(Date.now() + LIMIT_MS).toISOString();
        return {
          ...result,
          ending: { kind: 'usage-limit', message: 'Session limit reached', resetsAt },
        };
      }

      const useTool: UseTool = async (text) => {
        onActivity({ kind: 'tool', text });
        await sleep(TOOL_MS, undefined, { signal });
      };
      try {
        const answer = await (request.access.kind === 'read' ? review : work)(
          request,
          solution,
          useTool,
        );
        return { ...result, ending: { kind: 'finished' }, answer };
      } catch (error) {
        if (signal.aborted) return { ...result, ending: { kind: 'interrupted' } };
        throw error;
      }
    },
  };
}

async function work(
  { cwd, prompt, env }: AgentRequest,
  solution: Solution,
  useTool: UseTool,
): Promise<void> {
  const { name, imports = [] } = solution;
  const isHasty = name === 'sum' && !prompt.includes('Reduce of empty array');
  const body = isHasty ? solution.body.replace(', 0)', ')') : solution.body;
  const header = imports.map((it) => `import { ${it} } from './${it}.js';\n`).join('');

  await useTool(`Read test/${name}.js`);
  await useTool(`Write ${name}.js`);
  writeFileSync(
    join(cwd, `${name}.js`),
    `${header}\nexport function ${name}(numbers) {\n  ${body}\n}\n`.trimStart(),
  );
  await useTool('Write .status.json');
  const claim: Claim = {
    complete: true,
    summary: isHasty ? 'All tests pass now!' : solution.summary,
  };
  writeFileSync(env.CLAUDE_ITERATE_STATUS_FILE ?? '', JSON.stringify(claim));
}

async function review(
  { prompt }: AgentRequest,
  { name, body }: Solution,
  useTool: UseTool,
): Promise<Verdict> {
  await useTool(`Read ${name}.js`);
  return prompt.includes(`+  ${body.split('\n')[0]}`)
    ? { verdict: 'pass', summary: `${name}.js does what the phase asks.`, issues: [] }
    : { verdict: 'fail', summary: `The diff lacks ${name}.`, issues: [`Write ${name}.js.`] };
}
