import { findVersionProblem } from '@ci/agent/internal';
import { describeAgent } from '@ci/plan-runner/internal';
import { parseAgentList } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import { type Finding, probe } from './finding.js';

/** One finding for each agent that the config names or defines. */
export async function examineAgents(project: Project, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const { agent = 'claude', reviewer, escalate, agents = {} } = project.config;
  const named = [agent, reviewer, escalate].flatMap((list) =>
    parseAgentList(list).map(({ name }) => name),
  );
  const names = [...new Set([...named, ...Object.keys(agents)])];
  const findings: Finding[] = [];
  for (const name of names) {
    const finding = withVersionChecked(
      await probe('agent', () => describeAgent(name, { project, env })),
    );
    const isAlone = names.length === 1 && name === 'claude';
    findings.push({
      ...finding,
      agent: name,
      detail: isAlone ? finding.detail : `${name}: ${finding.detail}`,
    });
  }
  return findings;
}

/**
 * A client that is too old for runs fails. One that is too old only for `supervise` gets a warning.
 */
function withVersionChecked(agent: Finding): Finding {
  const forRuns = findVersionProblem(agent.detail, 'run');
  const problem = forRuns ?? findVersionProblem(agent.detail, 'supervise');
  if (!problem) return agent;
  const detail = `${agent.detail}. ${problem.message}`;
  return { ...agent, status: forRuns ? 'fail' : 'warn', detail, remedy: problem.hint };
}
