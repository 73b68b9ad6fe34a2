import { digestText } from '@ci/files';
import {
  foldJournal,
  type ProtectionState,
  type RunState,
  startOfJournal,
} from '@ci/status/internal';
import { openWorkspace, type Project } from '@ci/workspace';
import { workspaceFile } from '@ci/workspace/internal';
import { findFileViolations, findSettingViolations } from '../protection/find-violations.js';
import { digestFiles } from '../protection/protected-files.js';
import { protectedConfig } from '../sources/protected-config.js';
import { resolveRun } from './prepare-run.js';

interface Request {
  project: Project;
  name: string;
  env: NodeJS.ProcessEnv;
}

/**
 * The changed protected files and settings for which a new start of this stopped run would be
 * refused. The journal alone cannot tell: the user may have restored them, and after a crash they
 * were never inspected. Writes nothing.
 */
export async function findUnacceptedChanges(
  request: Request,
  cached: RunState,
  { withWorktrees = true } = {},
): Promise<string[]> {
  const isInQuestion = (it: ProtectionState): boolean =>
    it.violations.length + it.uncheckedSteps.length > 0;
  if (![cached, ...Object.values(cached.worktrees)].some(isInQuestion)) return [];
  const { path } = await openWorkspace(request.project, request.name);
  const run = foldJournal(workspaceFile(path, 'journal'), startOfJournal()).state;
  const places = [
    { ...run, path: request.project.root },
    ...(withWorktrees ? Object.values(run.worktrees) : []),
  ];
  const values = await readSettings(request, run).catch(() => undefined);
  if (!values) return places.flatMap(({ violations }) => violations.map(({ name }) => name));

  const now = Object.entries(values).map(([name, it]) => ({
    name,
    digest: digestText(it),
    shown: '',
  }));
  const ofSettings = findSettingViolations(run.agreed?.settings ?? now, now);
  return places.filter(isInQuestion).flatMap((place) => {
    const known = place.violations.map(({ name }) => name);
    const changed = [...(place === places[0] ? ofSettings : []), ...findChangedFiles(place)];
    return changed
      .map(({ name }) => name)
      .filter((name) => place.uncheckedSteps.length > 0 || known.includes(name));
  });
}

function findChangedFiles({
  agreed,
  violations,
  path,
}: ProtectionState & { path?: string }): { name: string }[] {
  // Work that has no worktree cannot have been put back.
  if (!path) return violations;
  const added = violations.flatMap(({ kind, name }) => (kind === 'file' ? name : []));
  const files = agreed?.files ?? {};
  return findFileViolations(files, digestFiles([...Object.keys(files), ...added], path));
}

async function readSettings(request: Request, run: RunState): Promise<Record<string, string>> {
  const { project, name } = request;
  const [{ compiled }, workspace] = await Promise.all([
    resolveRun(request),
    openWorkspace(project, name),
  ]);
  return protectedConfig(project, workspace, {}, compiled.protects).read(run);
}
