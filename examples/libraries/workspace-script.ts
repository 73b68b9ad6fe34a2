// Makes a workspace for each name that it is given, and says how all of the project's stand.
//   npx tsx workspace-script.ts billing search
import { createWorkspace, listWorkspaces, openProject, WorkspaceExistsError } from '@ci/workspace';

const project = openProject({ cwd: process.cwd(), env: process.env });

for (const name of process.argv.slice(2)) {
  try {
    await createWorkspace(project, name, {
      instructions: `Move src/${name} from callbacks to async functions.`,
      config: { checks: ['npm test'] },
      maxIterations: 10,
    });
  } catch (error) {
    if (!(error instanceof WorkspaceExistsError)) throw error;
  }
}

for (const it of await listWorkspaces(project)) {
  console.log(
    `${it.name}: ${'error' in it ? it.error.message : `${it.status}, ${it.totalIterations} iterations`}`,
  );
}
