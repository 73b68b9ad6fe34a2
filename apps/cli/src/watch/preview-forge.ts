import { examineForge } from '@ci/forge';
import type { PreparedRun } from '@ci/plan-runner';

/** Adds what the forge would make of a run to its preview. */
export async function addForge(
  preview: { forge?: string; warnings: string[] },
  { project, order, settings }: PreparedRun,
  issue: number | undefined,
): Promise<void> {
  const { description, refusal, advice } = await examineForge(
    { project, env: process.env },
    {
      name: order.name,
      isIssue: issue !== undefined,
      base: settings.base.value,
      acceptChanges: settings.acceptChanges.value,
    },
  );
  preview.forge = description;
  preview.warnings.push(
    ...(refusal ? [`The run would be refused. ${refusal.problem}. ${refusal.remedy}`] : []),
    ...advice.map(({ problem, remedy }) => (remedy ? `${problem}. ${remedy}` : problem)),
  );
}
