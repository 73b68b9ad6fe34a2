import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { hasSandbox, plainProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { brokenProject, CHECK, config, DONE, fixes, prompts, run } from './goal.js';
import * as plans from './plan.js';

const BRANCH = 'claude-iterate/goal';
const onBranch = { branch: true, checks: [CHECK] };
const proposes = (subject: string) => ({ ...fixes, claim: { ...DONE, subject } });

function hook(project: TempProject, path: string, script: string) {
  project.write({ [path]: `#!/bin/sh\n${script}\n` });
  chmodSync(project.path(path), 0o755);
}

test("a commit follows the template, with the agent's subject on one line, and values stay text", async () => {
  const template = '{{subject}} ({{name}})\n\n{{summary}}\n\nRefs: {{id}}';
  const project = brokenProject(
    { work: [proposes('fix: {{id}} $&\nand more')] },
    config({ commit: { template } }),
  );
  await run(project, onBranch);
  expect(project.git('log', '-1', '--format=%B', BRANCH)).toMatch(
    /^fix: \{\{id\}\} \$& and more \(goal\)\n\nDone\n\nRefs: goal\nIterate-Step: goal \w+\nIterate-Evidence: tested$/,
  );
});

test('a template with an unknown placeholder is refused', async () => {
  const project = brokenProject({}, config({ commit: { template: '{{titel}}' } }));
  await expect(run(project, onBranch)).rejects.toThrow(/commit.template.*\{\{title\}\}/);
});

test.runIf(!spawnSync('ssh-keygen', ['-?']).error)(
  'commits are signed when asked, and a key that fails is found before any agent',
  async () => {
    const project = brokenProject({ work: [fixes] }, config({ commit: { sign: true } }));
    const key = join(project.home, 'key');
    project.git('config', 'gpg.format', 'ssh');
    project.git('config', 'user.signingKey', key);
    await expect(run(project, onBranch)).rejects.toThrow('commit.sign is set');
    expect(project.calls()).toEqual([]);

    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    await run(project, onBranch);
    expect(project.git('cat-file', 'commit', BRANCH)).toContain('BEGIN SSH SIGNATURE');
  },
);

test.each([false, ...(hasSandbox() ? [true] : [])])(
  'a hook that refuses goes back to the agent, as a failed check does (sandbox: %s)',
  async (sandbox) => {
    const debugs = { ...proposes('fix: it'), write: { answer: 'right DEBUG' } };
    const project = brokenProject(
      { work: [debugs, proposes('Did it'), proposes('fix: it')] },
      config({ commit: { hooks: true } }),
    );
    hook(project, '.git/hooks/pre-commit', '! git diff --cached | grep DEBUG');
    hook(
      project,
      '.git/hooks/commit-msg',
      'grep -q "^fix: " "$1" || { echo "use a conventional subject"; exit 1; }',
    );
    const { outcome, reason } = await run(project, { ...onBranch, sandbox });

    expect([outcome, reason]).toEqual(['completed', '1 check passed']);
    expect(prompts(project).slice(1)).toEqual([
      expect.stringMatching(/`commit hooks` failed[^]*\+right DEBUG/),
      expect.stringMatching(/`commit hooks` failed[^]*use a conventional subject/),
    ]);
    expect(project.git('log', '--format=%s', `main..${BRANCH}`)).toBe('fix: it');
  },
);

test("what a hook rewrites lands, an agent's edit of the hook does not count, and hooks alone prove nothing", async () => {
  const disarms = { write: { answer: 'right', 'hooks/pre-commit': '#!/bin/sh\n' }, claim: DONE };
  const project = brokenProject({ work: [disarms] }, config({ commit: { hooks: true } }));
  hook(
    project,
    'hooks/pre-commit',
    'echo "right, formatted" > answer; git add answer; git stash list',
  );
  project.git('config', 'core.hooksPath', 'hooks');

  expect(await run(project, { branch: true })).toMatchObject({
    outcome: 'completed',
    verified: false,
  });
  expect(project.git('show', `${BRANCH}:answer`)).toBe('right, formatted');
});

test('unless asked, no hook runs', async () => {
  const project = brokenProject({ work: [fixes] });
  hook(project, '.git/hooks/pre-commit', 'exit 1');
  expect((await run(project, onBranch)).outcome).toBe('completed');
});

test('a clone carries on from a pushed branch, and redoes only a phase whose text has changed', async () => {
  const first = plans.planProject(plans.CHAIN);
  await plans.run(first, { branch: true, stopAt: plans.after('2') });
  const clone = plainProject();
  clone.git('clone', first.root, '.');
  clone.script({ work: [plans.builds] });
  clone.write({ 'PLAN.md': plans.CHAIN.replace('Add the API', 'Add a better API') });

  expect((await plans.run(clone, { branch: true })).outcome).toBe('completed');
  expect(plans.called(clone)).toBe('2 3');
  expect(plans.commits(clone)).toHaveLength(4);
  expect(clone.git('rev-list', plans.BRANCH)).toContain(first.git('rev-parse', plans.BRANCH));
});

test('the option pr is refused where nothing would publish the branch', async () => {
  await expect(run(brokenProject({}), { pr: true })).rejects.toThrow('needs a forge');
});
