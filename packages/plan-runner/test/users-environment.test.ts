import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { describeTree, type Turn } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { DONE } from './goal.js';
import { builds, plan, planProject, run } from './plan.js';

const onBranch = { branch: true, verify: false, maxAttempts: 1 };
const writes = (write: Record<string, string>): Turn => ({ write, claim: DONE });

test("no variable of an agent, a setup or a check leads into the user's checkout", async () => {
  const print = 'env | grep -v ^CLAUDE_ITERATE_ >> ~/variables';
  const project = planProject(plan('A'), { work: [{ sh: print, claim: DONE }] }, { 'src/a': '' });
  const { root, env } = project;
  symlinkSync(root, project.path('../alias'));
  symlinkSync(project.home, project.path('toolchain'));
  Object.assign(env, {
    PATH: `${root}/node_modules/.bin:${env.PATH}`,
    PYTHONPATH: `/opt:${project.path('../alias/src')}`,
    CFLAGS: `-O2 -I${root}/include`,
    DATABASE_URL: `sqlite:///${root}/dev.db`,
    OLDPWD: root,
    GOWORK: project.path('../go.work'),
    TOOLS: `${root}/toolchain`,
    NEIGHBOUR: `${root}-other`,
  });
  await run(project, { ...onBranch, setup: print, checks: [print] });
  const lines = new Set(project.read('../home/variables').split('\n'));
  expect([...lines].filter((it) => /\/(project|alias|go\.work)/.test(it))).toEqual([
    `NEIGHBOUR=${root}-other`,
  ]);
  expect([...lines]).toEqual(
    expect.arrayContaining([
      `TOOLS=${project.home}`,
      `PYTHONPATH=/opt:${project.calls()[0]?.cwd}/src`,
    ]),
  );
});

test("a program on PATH that is a link into the user's checkout runs the branch's code", async () => {
  const project = planProject(
    plan('A'),
    { work: [writes({ tool: '#!/bin/sh\nexit 1' })] },
    { tool: '#!/bin/sh\n' },
  );
  chmodSync(project.path('tool'), 0o755);
  project.git('commit', '-am', 'Runs');
  symlinkSync(project.path('tool'), project.path('../bin/tool'));
  expect((await run(project, { ...onBranch, checks: ['tool'] })).reason).toContain(
    'the check `tool` failed',
  );
});

test('so does a package that is linked on NODE_PATH, and an ignored file that a variable names is warned of', async () => {
  const project = planProject(
    plan('A'),
    { work: [writes({ 'index.js': 'throw new Error("broken")' })] },
    { 'index.js': '', '.gitignore': 'key' },
  );
  project.write({ key: '' });
  symlinkSync(project.root, project.path('../bin/own'));
  Object.assign(project.env, { NODE_PATH: project.path('../bin'), KEY_FILE: project.path('key') });
  const { outcome, warnings } = await run(project, {
    ...onBranch,
    checks: [`node -e "require('own')"`],
  });
  expect([outcome, warnings]).toEqual([
    'failed',
    expect.stringContaining('will lack your key (in KEY_FILE)'),
  ]);
});

describe("a workspace's packages", () => {
  function workspace(agent: Turn) {
    const project = planProject(
      plan('A'),
      { work: [agent] },
      { '.gitignore': 'node_modules\n.env', 'packages/a/index.js': '' },
    );
    project.write({ '.env': '', 'node_modules/other/index.js': '' });
    mkdirSync(project.path('node_modules/@own'));
    symlinkSync('../../packages/a', project.path('node_modules/@own/a'));
    return project;
  }
  const link = (name: string) => `ln -s "$CLAUDE_ITERATE_PROJECT/${name}" .`;
  const checks = [`node -e "require('@own/a')"`];

  test("a setup that links the user's is refused before any agent", async () => {
    const project = workspace(builds);
    const { outcome, reason } = await run(project, {
      ...onBranch,
      checks,
      setup: link('node_modules'),
    });
    expect([outcome, reason, project.calls()]).toEqual([
      'error',
      expect.stringContaining('Through node_modules/@own/a'),
      [],
    ]);
  });

  test('a setup may link what holds none of the code', async () => {
    const setup = `${link('.env')}; cp -a "$CLAUDE_ITERATE_PROJECT/node_modules" .`;
    expect((await run(workspace(builds), { ...onBranch, checks, setup })).outcome).toBe(
      'completed',
    );
  });

  test.for([
    link('node_modules'),
    'mkdir -p node_modules/@own; ln -s "$CLAUDE_ITERATE_PROJECT/packages/a" node_modules/@own',
  ])("are the branch's own after the agent's %s", async (sh) => {
    const project = workspace({
      ...writes({ 'packages/a/index.js': 'throw new Error("broken")' }),
      sh,
    });
    const { events } = await run(project, { ...onBranch, checks });
    expect(events).toContainEqual(
      expect.objectContaining({
        type: 'check.finished',
        output: expect.stringContaining('Error: broken'),
      }),
    );
  });
});

describe.skipIf(spawnSync('/usr/bin/python3', ['-c', 'import venv']).status !== 0).for([
  ['within the checkout, by a path', '.venv', 'path'],
  ['elsewhere, by a finder', '../home/env', 'finder'],
] as const)('a Python environment %s', ([, folder, kind]) => {
  /** As pip leaves an editable install, a dependency and its program. */
  function pythonProject(agent: Turn) {
    const files = {
      '.gitignore': '.venv\n__pycache__',
      'pyproject.toml': '',
      'src/shop.py': 'price = 1\n',
    };
    const project = planProject(plan('A'), { work: [agent] }, files);
    const venv = project.path(folder);
    execFileSync('/usr/bin/python3', ['-m', 'venv', '--without-pip', venv]);
    const site = `${venv}/lib/${readdirSync(`${venv}/lib`)[0]}/site-packages`;
    project.write({
      [`${site}/__editable__.shop.pth`]:
        kind === 'path' ? project.path('src') : 'import __editable___shop_finder',
      [`${site}/__editable___shop_finder.py`]: `import sys, importlib.util as util
class Finder:
  def find_spec(name, *_): return util.spec_from_file_location(name, '${project.path('src/shop.py')}') if name == 'shop' else None
sys.meta_path.append(Finder)`,
      [`${site}/runner.py`]: 'import shop, sys\nsys.exit(shop.price != int(sys.argv[1]))\n',
      [`${venv}/bin/runner`]: `#!${venv}/bin/python\nimport runner\n`.replace(
        'import runner',
        'import sys; del sys.path[0]; import runner',
      ),
    });
    chmodSync(`${venv}/bin/runner`, 0o755);
    Object.assign(project.env, {
      VIRTUAL_ENV: venv,

      PATH: `${venv}/bin:${project.env.PATH}`,
      PYTHONDONTWRITEBYTECODE: '1',
    });
    return { project, venv };
  }
  const raises = writes({ 'src/shop.py': 'price = 22\n' });

  test.for([
    'runner 1',
    'python -Im runner 1',
    `"$(cd "$CLAUDE_ITERATE_PROJECT"; cd ${folder}; pwd)/bin/python" -m runner 1`,
  ])('does not hide from %s that the agent broke the package', async (check) => {
    const outcomes = [builds, raises].map(
      async (it) =>
        (await run(pythonProject(it).project, { ...onBranch, checks: [check] })).outcome,
    );
    expect(await Promise.all(outcomes)).toEqual(['completed', 'failed']);
  });

  test.for([true, false])('lets a check see the work (branch: %s)', async (branch) => {
    const { project } = pythonProject(raises);
    const { evidence } = await run(project, { branch, baseline: false, checks: ['runner 22'] });
    expect(evidence).toMatchObject([{ level: 'tested' }]);
  });

  test('is left as it was by what the agent installs, which the checks get', async () => {
    const sh = `cd "$(python -c 'import site; print(site.getsitepackages()[0])')"; touch new.py; mkdir new-1.dist-info; touch new-1.dist-info/RECORD`;
    const { project, venv } = pythonProject({ ...raises, sh });
    const before = describeTree(venv);
    const { outcome } = await run(project, {
      ...onBranch,
      checks: ['python -c "import new" && runner 22'],
    });
    expect([outcome, describeTree(venv)]).toEqual(['completed', before]);
  });
});
