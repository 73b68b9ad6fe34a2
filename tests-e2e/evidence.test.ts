import { gitProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson } from './cli.js';

const SIGN = 'exports.sign = (a) => (a < 0 ? -1 : 1);\n';
const testOf = (body: string) =>
  `const { sign } = require('../lib.js');\nrequire('assert')(${body});\n`;
const FILES = {
  'package.json': '{"scripts": {"test": "node --test"}}',
  'lib.js': '',
  'test/a.js': '',
};

function branchWith(files: Record<string, string>) {
  const project = gitProject(FILES);
  project.git('switch', '-c', 'feature');
  project.write(files);
  project.git('add', '--all');
  project.git('commit', '-m', 'Work');
  return project;
}

const CHECK = ['--check', 'node --test'];

test('evidence exits with 0 for tested work, and needs no agent', async () => {
  const project = branchWith({
    'lib.js': SIGN,
    'test/a.js': testOf('sign(-2) === -1 && sign(0) === 1'),
  });
  expect(await cli(project, 'evidence', ...CHECK, '--mutants', '2')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /Tested: `node --test` fails without the work; 2 of 2 mutants killed/,
    ),
  });
});

test('evidence exits with 2 for a stub, and for a mutant that survives', async () => {
  expect((await cli(branchWith({ 'lib.js': '// TODO' }), 'evidence', ...CHECK)).code).toBe(2);
  const project = branchWith({ 'lib.js': SIGN, 'test/a.js': testOf('sign') });
  const { code, stdout } = await cli(
    project,
    'evidence',
    ...CHECK,
    '--mutants',
    '1',
    '--base',
    'main',
    '--json',
  );
  expect([code, JSON.parse(stdout)]).toMatchObject([
    2,
    {
      level: 'tested',
      concerns: [{ kind: 'mutant-survived' }],
      mutants: [{ path: 'lib.js', line: 1, killed: false }],
    },
  ]);
});

test('evidence exits with 2 if only a linter sees the work', async () => {
  const linter = `[ -s lib.js ] || { echo "✖ 1 problem (1 error, 0 warnings)"; false; }`;
  const project = branchWith({ 'lib.js': SIGN });
  expect(await cli(project, 'evidence', ...CHECK, '--check', linter)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('Unverified: only a linter fails without the work'),
  });
});

test('the summary, show and the Markdown report say what saw each step, the unseen first', async () => {
  const project = gitProject({ ...FILES, 'PLAN.md': '## Phase 1: Sign\n\n## Phase 2: Docs\n' });
  const claim = { complete: true };
  const signs = { write: { 'lib.js': SIGN, 'test/a.js': testOf('sign(2) === 1') }, claim };
  project.script({ phases: { 1: [signs], 2: [{ write: { 'README.md': 'Signs.' }, claim }] } });
  expect((await cli(project, 'plan', 'run', ...CHECK)).stdout).toMatch(
    /Checks +✓ node --test\n +Proof +Phase 2. Reviewed: .*\n +Phase 1. Tested: `node --test`/,
  );
  expect(await cliJson(project, 'show', 'plan')).toMatchObject([
    {
      evidence: [
        { step: '1', level: 'tested', mutants: [] },
        { step: '2', level: 'reviewed' },
      ],
    },
  ]);
  await cli(project, 'report', 'plan', '--format', 'markdown', '--out', '../report.md');
  expect(project.read('../report.md')).toMatch(
    /Phase 2: Docs[^]*Reviewed: [^]*Phase 1: Sign[^]*Tested: /,
  );
});
