import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { plainProject, type TempProject, until } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { cli, cliJson, start } from './cli.js';

const FIXTURE = join(import.meta.dirname, 'stored/v1');
const WORKSPACES = 'claude-iterate/workspaces';
const ARCHIVE = 'goal-20261225-150141';
const PIPELINE = [
  'pipeline',
  'run',
  'flow.yaml',
  '--pipeline-id',
  'first-run',
  '--workspace',
  '../runs',
  '--isolation',
  'copy',
];

/** What version 0.1.0 left in /tmp/example, moved to a folder of this test's. */
function storedProject() {
  const project = plainProject();
  const base = project.path('..');
  for (const name of ['project', 'runs']) {
    cpSync(join(FIXTURE, name), join(base, name), { recursive: true });
    for (const file of readdirSync(join(base, name), { recursive: true, encoding: 'utf8' })) {
      const path = join(base, name, file);
      if (/\.jsonl?$/.test(file) && statSync(path).isFile())
        project.write({ [path]: project.read(path).replaceAll('/tmp/example', base) });
    }
  }
  project.git('init', '--initial-branch=main');
  project.git('fetch', '--update-head-ok', join(FIXTURE, 'repository.bundle'), 'refs/*:refs/*');
  project.git('reset');
  return project;
}

/** A plan in which phase 1 has renamed the file that phase 2 edits. It was killed as the two were merged. */
function killedInMerge() {
  const project = plainProject();
  const base = project.path('..');
  spawnSync('tar', ['xzf', join(FIXTURE, 'killed-in-merge.tar.gz')], { cwd: base });
  for (const file of readdirSync(base, { recursive: true, encoding: 'utf8' })) {
    const path = join(base, file);
    if (/(\.jsonl|\/gitdir|\/\.git)$/.test(file) && statSync(path).isFile())
      project.write({ [path]: project.read(path).replaceAll('/tmp/example', base) });
  }
  return project;
}

const claims = (write: Record<string, string>) => ({
  work: [{ write, claim: { complete: true } }],
});

describe('what format 1 stored', () => {
  test('is listed, with its config', async () => {
    const project = storedProject();
    expect(await cliJson(project, 'list')).toMatchObject([
      [
        { name: 'flow', outcome: 'failed', steps: [{ status: 'completed' }, { status: 'failed' }] },
        { name: 'goal', outcome: 'limit', costUsd: 0.25, iterations: 1 },
        { name: 'plan', outcome: 'failed', costUsd: 0.75 },
      ],
    ]);
    expect(await cliJson(project, 'config', 'maxCost')).toMatchObject([{ value: 10 }]);
    expect(await cliJson(project, 'pipeline', 'list', '--workspace', '../runs')).toMatchObject([
      [{ pipelineId: 'first-run', status: 'failed' }],
    ]);
  });

  test('a goal carries on with its note and checks, and its checkpoints serve a report and an undo', async () => {
    const project = storedProject();
    project.script(claims({ answer: 'whole\n' }));
    expect((await cliJson(project, 'resume', 'goal', '-m', '2')).at(-1)).toMatchObject({
      outcome: 'completed',
      costUsd: 0.75,
    });
    expect(project.calls('work')[0]?.prompt).toMatch(/Mind the spelling[^]*grep -q whole answer/);

    await cli(project, 'report', 'goal');
    expect(project.read(`${WORKSPACES}/goal/report.html`)).toContain('-none\\n+half');
    await cli(project, 'undo', 'goal', '--force');
    expect(project.read('answer')).toBe('none\n');
  });

  test('a plan carries on from its branch', async () => {
    const project = storedProject();
    project.script(claims({ two: 'two' }));
    expect((await cli(project, 'resume', 'plan')).code).toBe(0);
    expect(project.calls('work').map(({ step }) => step)).toEqual(['2']);
    expect(project.git('log', '--format=%s', 'claude-iterate/plan')).toBe(
      'Phase 2: Two\nPhase 1: One\nBegin',
    );
  });

  test('a plan that was killed in a merge lands all of its work, with no further agent', async () => {
    const project = killedInMerge();
    expect([(await cli(project, 'resume', 'plan')).code, project.calls()]).toEqual([0, []]);
    expect(project.git('ls-tree', '--name-only', 'claude-iterate/plan')).toBe(
      'PLAN.md\nnew.txt\ntwo.txt',
    );
    expect(project.git('show', 'claude-iterate/plan:new.txt')).toMatch(/20\nedited$/);
  });

  test('a pipeline carries on from its artifacts', async () => {
    const project = storedProject();
    project.env.READY = 'yes';
    const events = await cliJson(project, ...PIPELINE);
    expect(events).not.toContainEqual(
      expect.objectContaining({ type: 'attempt.started', step: 'first' }),
    );
    expect(project.read(`${WORKSPACES}/flow/runs/first-run/artifacts/second/copy`)).toBe('hello\n');
  });

  test('an archive is restored, and a template used', async () => {
    const project = storedProject();
    expect(await cliJson(project, 'archive', 'restore', ARCHIVE, 'again')).toMatchObject([
      { name: 'again', outcome: 'limit', costUsd: 0.25 },
    ]);
    await cli(project, 'template', 'use', 'answer', 'fresh');
    expect(await cliJson(project, 'run', 'fresh', '--dry-run')).toMatchObject([
      {
        steps: [{ title: 'Write the whole answer', checks: ['grep -q whole answer'] }],
        protect: ['PLAN.md'],
      },
    ]);
  });

  test("a supervisor's conversation is resumed", async () => {
    const project = storedProject();
    project.write({ '../bin/claude': '#!/bin/sh\necho "$@" > ../arguments\nexec sleep 60\n' });
    start(project, ['supervise', '--prompt', 'Do the tasks']);
    const given = await until(() => project.exists('../arguments') && project.read('../arguments'));
    expect(given).toContain('--resume c1c51abf-fcfa-45ef-9ef7-cb601a7ee6bc');
  });
});

function markNewer(project: TempProject, file: string) {
  const text = project
    .read(file)
    .replaceAll('"v":1,', '')
    .replace(/^ *"v": 1,$/m, '')
    .replace('{', '{"v": 4,');
  project.write({ [file]: text });
  return text;
}

const REFUSAL = {
  code: 1,
  stderr: expect.stringMatching(/written by a newer claude-iterate\n.*Upgrade/),
};

test.for([
  ['.claude-iterate.json', 'config', 'maxCost', '5'],
  [`${WORKSPACES}/goal/.metadata.json`, 'run', 'goal'],
  [`${WORKSPACES}/goal/events.jsonl`, 'run', 'goal'],
  ['claude-iterate/templates/answer/.template.json', 'template', 'use', 'answer', 'fresh'],
  [`${WORKSPACES}/.supervisors/default/session.json`, 'supervise'],
  ['../runs/first-run/.run.json', ...PIPELINE],
])('a newer %s is refused, and left as it is', async ([file = '', ...command]) => {
  const project = storedProject();
  const text = markNewer(project, file);
  expect(await cli(project, ...command)).toMatchObject(REFUSAL);
  expect(project.read(file)).toBe(text);
});

test('a newer archive is refused', async () => {
  const project = storedProject();
  spawnSync('tar', ['xzf', `${ARCHIVE}.tar.gz`], { cwd: project.path('claude-iterate/archive') });
  markNewer(project, 'claude-iterate/archive/goal/.archived.json');
  expect(await cli(project, 'archive', 'restore', 'goal', 'again')).toMatchObject(REFUSAL);
  expect(project.exists(`${WORKSPACES}/again`)).toBe(false);
});
