import { join } from 'node:path';
import { listWorkspaces, openProject, openWorkspace, Workspace } from '@ci/workspace';
import { medians, type Row } from './measure.js';
import { cli, node, projectWith } from './projects.js';

const ROUNDS = 31;

/** The short commands against `node -e 0`, and the library calls behind them. */
export async function measureStartUp(base: string): Promise<Row[]> {
  const scratch = projectWith(2 * ROUNDS, join(base, 'scratch'));
  const hundred = projectWith(100, join(base, 'hundred'));
  const thousand = projectWith(1000, join(base, 'thousand'));

  const command = await medians(ROUNDS, {
    node: () => node(scratch, '-e', '0'),
    init: (round) => cli(scratch, 'init', `new-${round}`),
    show: (round) => cli(hundred, 'show', `task-${round}`),
    reset: (round) => cli(scratch, 'reset', `task-${round}`),
    list100: () => cli(hundred, 'list'),
    list1000: () => cli(thousand, 'list'),
  });

  const open = (cwd: string): ReturnType<typeof openProject> =>
    openProject({ cwd, env: { HOME: cwd } });
  const library = await medians(ROUNDS, {
    init: (round) => Workspace.init('new', join(base, `library-${round}`)),
    show: async (round) => (await openWorkspace(open(hundred), `task-${round}`)).getInfo(),
    reset: async (round) =>
      (await openWorkspace(open(scratch), `task-${ROUNDS + round}`)).resetIterations(),
    list: () => listWorkspaces(open(hundred)),
  });

  const ratio = (name: string, ms: number, limit: number): Row => ({
    name,
    measured: ms / command.node,
    limit,
    unit: '×',
  });
  const time = (name: string, measured: number, limit?: number): Row => ({
    name,
    measured,
    limit,
    unit: ' ms',
  });
  return [
    time('node -e 0', command.node),
    ratio('init', command.init, 2),
    ratio('show', command.show, 2),
    ratio('reset', command.reset, 2),
    ratio('list, 100 workspaces', command.list100, 3),
    ratio('list, 1,000 workspaces', command.list1000, 8),
    time('Workspace.init', library.init, 100),
    time('getInfo', library.show, 50),
    time('resetIterations', library.reset, 50),
    time('listWorkspaces, 100 workspaces', library.list, 500),
  ];
}
