import { execFileSync } from 'node:child_process';
import { gitProject, plainProject, type TempProject } from '@ci/testkit';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { CLI, cli, cliJson } from './cli.js';

const RUN = ['run', 'task', '--prompt', 'Tidy up', '--no-delay', '--no-verify'];
const complete = { complete: true };
const lines = (count: number) => Array.from({ length: count }, (_, at) => `line ${at}\n`).join('');
const FILES = { 'old name.js': lines(30), 'gone.txt': 'gone\n', 'style.js': 'ugly\n', mine: 'a\n' };
const WORK = [
  {
    sh: `mv 'old name.js' 'new "name".js'; rm gone.txt; printf '\\0\\1\\377' > image.bin; echo temp > temp`,
    claim: { complete: false },
  },
  { sh: `rm temp; printf 'caf\\351\\r\\n' > latin.txt; chmod +x latin.txt`, claim: complete },
];
const FORMATTER = ['--check', 'echo pretty > style.js'];

function diffOf(project: TempProject, name = 'task', cwd = project.root) {
  return execFileSync(process.execPath, [CLI, 'diff', name], {
    cwd,
    env: project.env,
    stdio: 'pipe',
  });
}

/** The tree that a patch makes of the last commit. */
function treeAfter(project: TempProject, patch: Buffer) {
  project.write({ '../change.patch': patch });
  project.git('read-tree', 'HEAD');
  project.git('apply', '--cached', '../change.patch');
  return project.git('write-tree').trim();
}

function treeOfFiles(project: TempProject) {
  project.git('add', '--all');
  return project.git('write-tree').trim();
}

describe('diff', () => {
  test('in place, it gives the files as the run left them, with what a check wrote', async () => {
    const project = gitProject(FILES);
    project.script({ work: WORK });
    await cli(project, ...RUN, ...FORMATTER);
    expect(treeAfter(project, diffOf(project))).toBe(treeOfFiles(project));
    const [{ files }] = (await cliJson(project, 'diff', 'task')) as [{ files: object[] }];
    expect(files).toHaveLength(5);
    expect(files).toContainEqual({
      path: 'new "name".js',
      from: 'old name.js',
      status: 'renamed',
      added: 0,
      removed: 0,
    });
  });

  test('on a branch, it gives the tip, also from a project in a subfolder', async () => {
    const inApp = Object.entries({ ...FILES, '.claude-iterate.json': '{}' }).map(([path, text]) => [
      `app/${path}`,
      text,
    ]);
    const project = gitProject(Object.fromEntries(inApp) as Record<string, string>);
    project.script({ work: WORK });
    const cwd = project.path('app');
    await cli({ ...project, root: cwd }, ...RUN, ...FORMATTER, '--branch');
    expect(treeAfter(project, diffOf(project, 'task', cwd))).toBe(
      project.git('rev-parse', 'claude-iterate/task^{tree}').trim(),
    );
  });

  test("it leaves out the user's edits before and between starts, and follows an undo", async () => {
    const project = gitProject({ ...FILES, before: 'a\n' });
    project.write({ before: 'edited\n' });
    project.script({
      work: [
        { write: { one: '1\n' }, claim: { complete: false } },
        { write: { two: '2\n' }, claim: complete },
      ],
    });
    await cli(project, ...RUN, '-m', '1');
    project.write({ mine: 'edited\n' });
    await cli(project, ...RUN, '-m', '5');
    const names = () => String(diffOf(project)).match(/(?<=^diff --git a\/)\S+/gm);
    expect(names()).toEqual(['one', 'two']);
    await cli(project, 'undo', 'task', '--to', '1', '--force');
    expect(names()).toEqual(['one']);
  });

  test('work that has not landed is given with a warning, and no work with an empty patch', async () => {
    const project = gitProject(FILES);
    await cli(project, 'init', 'idle');
    expect(await cli(project, 'diff', 'idle')).toMatchObject({ code: 0, stdout: '' });
    project.script({ work: [{ write: { half: 'done\n' }, claim: { complete: false } }] });
    await cli(project, ...RUN, '--branch', '-m', '1');
    expect(await cli(project, 'diff', 'task')).toMatchObject({
      stdout: expect.stringContaining('+done'),
      stderr: expect.stringContaining('not on the branch'),
    });
  });

  test('it needs no repository', async () => {
    const project = plainProject(FILES);
    project.script({ work: WORK });
    await cli(project, ...RUN);
    expect(String(diffOf(project))).toContain('rename from old name.js');
  });

  test("a pipeline's is all that its steps wrote back", async () => {
    const step = (id: string, source: string, after: string) => `
  - id: ${id}
    dependencies: [${after}]
    workspace: { mount: [{ source: ./src, target: /code, mode: readwrite }] }
    exec: { type: command, source: "cd code; ${source}" }`;
    const flow = `steps:${step('one', 'echo 1 >> a; echo x > temp; rm -r b d; echo d > d; mkdir b; echo b > b/b', '')}${step('two', 'echo 2 >> a; rm temp; echo c > b/c', 'one')}\n`;
    const project = gitProject({
      'flow.yaml': flow,
      'src/a': '0\n',
      'src/b': 'b\n',
      'src/d/e': 'e\n',
    });
    expect(
      (await cli(project, 'pipeline', 'run', 'flow.yaml', '--workspace', '../runs')).code,
    ).toBe(0);
    expect(treeAfter(project, diffOf(project, 'flow'))).toBe(treeOfFiles(project));
  });

  test('checkpoints that are gone are an error, and never an empty patch', async () => {
    const project = gitProject(FILES);
    project.script({ work: WORK });
    await cli(project, ...RUN);
    project.git(
      'update-ref',
      '-d',
      project.git('for-each-ref', '--format=%(refname)', 'refs/claude-iterate').trim(),
    );
    project.git('prune', '--expire=now');
    expect(await cli(project, 'diff', 'task')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('no longer has'),
    });
  });
});

describe('report --format markdown', () => {
  test('it gives the outcome, concerns, steps, checks and cost', async () => {
    const project = gitProject({
      'PLAN.md': '## Phase 1: Cart\n## Phase 2: Till\n**Check:** `echo short of cash; false`\n',
      'a.test.js': 'test(1)\n',
    });
    project.script({
      work: [
        { sh: 'rm -f a.test.js; date +%N > work', claim: { ...complete, summary: 'Built it' } },
      ],
    });
    await cli(project, 'plan', 'run', '--check', 'true', '--max-attempts', '1', '--no-verify');
    const [{ path }] = (await cliJson(project, 'report', 'plan', '--format', 'markdown')) as [
      { path: string },
    ];
    expect(path).toMatch(/plan\/report.md$/);
    expect(project.read(path)).toMatch(
      /^## ❌ plan: failed[^]*2 files[^]*\$0\.50[^]*### Concerns\s+- `a.test.js`[^]*### Steps[^]*Cart\*\* \(completed\)\s+- Built it[^]*Till\*\* \(failed\)[^]*### Checks[^]*`true` passed[^]*short of cash/,
    );
    expect((await cli(project, 'report', 'plan', '--format', 'markdown', '--out', path)).code).toBe(
      0,
    );
  });

  test('on a branch, it says that a failure is of work that has not landed', async () => {
    const project = gitProject({ 'PLAN.md': '## Phase 1: Cart\n## Phase 2: Till\n' });
    project.script({ work: [{ sh: 'touch "p$CLAUDE_ITERATE_STEP"', claim: complete }] });
    await cli(project, 'plan', 'run', '--branch', '--check', '! ls p2', '--max-attempts', '1');
    const { stdout } = await cli(project, 'report', 'plan', '--format', 'markdown', '--out', '-');
    expect(stdout).toMatch(/failed \(exit 1\) on work that has not landed on the branch: Phase 2/);
  });

  test("an agent's words stay text, and mention nobody", async () => {
    const words =
      '@octocat closes #12 GH-3 <img src=x> [a](http://a.test) www.b.test `x` **b** | $x$ &#64;me\n# Big';
    const project = gitProject();
    project.env.DEPLOY_TOKEN = 'hunter2-correct-horse';
    project.script({
      work: [
        {
          write: { a: '' },
          claim: {
            complete: false,
            summary: words,
            blockers: [`${words} hunter2-correct-horse`],
            worked: false,
          },
        },
      ],
    });
    await cli(
      project,
      'run',
      'task',
      '--prompt',
      words,
      '--no-delay',
      '--check',
      'echo "\\`\\`\\` </pre><h1>"; false',
    );
    const { stdout } = await cli(project, 'report', 'task', '--format', 'markdown', '--out', '-');
    const html = new MarkdownIt({ html: true, linkify: true }).render(stdout);
    expect(html).toContain('&lt;img src=x&gt;');
    expect(html).not.toMatch(/<(img|a|h1|table)\b|@\w|#\d|GH-\d|hunter2/);
  });
});
