import { join } from 'node:path';
import { parsePlan } from '@ci/backlog';
import { readText } from '@ci/files';
import { IterateError } from '@ci/schema';
import { globSync } from 'tinyglobby';

const USUAL_PLACES = [
  '{,docs/,.ralph/}{plan,implementation_plan,fix_plan,@fix_plan,todo,tasks,roadmap}.md',
  '{.claude,docs}/plans/*.md',
  '.planning/phases/*/*-PLAN.md',
  '{.taskmaster/tasks,tasks}/tasks.json',
  '{,.ralph/,ralph/,scripts/ralph/}prd.json',
  'docs/stories/*.md',
  '.beads/issues.jsonl',
  '{specs,.kiro/specs,.claude/specs,.spec-workflow/specs,openspec/changes}/*/tasks.md',
];

/** The runnable plans and backlogs in the usual places, those with open steps first. */
export function findBacklogs(
  root: string,
): { file: string; format: string; open: number; count: number }[] {
  const files = globSync(USUAL_PLACES, { cwd: root, dot: true, caseSensitiveMatch: false });
  const found = files.sort().flatMap((file) => {
    try {
      const { format, phases } = parsePlan(readText(join(root, file)) ?? '', file, { reading: 1 });
      return {
        file,
        format,
        open: phases.filter(({ mark }) => !mark).length,
        count: phases.length,
      };
    } catch (error) {
      if (error instanceof IterateError) return [];
      throw error;
    }
  });
  return found.sort((a, b) => Number(b.open > 0) - Number(a.open > 0));
}
