import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import type { Connection } from '../packages/forge/src/connect/connect.js';
import type { Comment } from '../packages/forge/src/forge.js';
import { readLink } from '../packages/forge/src/publish/link-file.js';
import { markerOf } from '../packages/forge/src/text/markers.js';
import { cli, cliJson } from './cli.js';
import { digestOfWorkspace, unpackStored } from './unpack-stored.js';

const FIXTURE = join(import.meta.dirname, 'stored/v2');
const WORKSPACES = 'claude-iterate/workspaces';
const HIDDEN_CHECKS = '../home/.config/claude-iterate/hidden-checks';
const claim = { complete: true };

/** What version 0.2.0 left in /tmp/example, in a project and in a home folder, moved to a folder of this test's. */
function storedProject() {
  const project = unpackStored('v2/project.tar.gz');
  renameSync(
    project.path(`${HIDDEN_CHECKS}/goal.json`),
    project.path(`${HIDDEN_CHECKS}/${digestOfWorkspace(project, 'goal')}.json`),
  );
  return project;
}

test('what format 2 stored is listed', async () => {
  const project = storedProject();
  expect(await cliJson(project, 'list')).toMatchObject([
    [
      { name: 'each', outcome: 'failed', costUsd: 0.5 },
      { name: 'goal', outcome: 'limit', costUsd: 0.25 },
      { name: 'issue-1', outcome: 'completed' },
      { name: 'plan', outcome: 'failed', costUsd: 0.5 },
    ],
  ]);
});

test('a goal of format 2 keeps its agent, its hidden check, its byproduct and its masked secret', async () => {
  const project = storedProject();
  const say = 'It is open-sesame-made-up';
  project.script({
    work: [
      { say, claim },
      { write: { answer: 'whole\n' }, claim },
    ],
  });
  const { code, stdout } = await cli(project, 'resume', 'goal', '-m', '3', '--no-delay', '-v');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /by claude:haiku[^]*It is \[redacted\][^]*Hidden check failed[^]*3 iterations/,
  );
  expect(stdout).toMatch(/Files +answer \+1 -1\n +Cost/);
});

test('a plan of format 2 carries on in its worktree, with its dependency folder', async () => {
  const project = storedProject();
  project.script({ work: [{ write: { two: '' }, claim }] });
  expect((await cli(project, 'resume', 'plan')).code).toBe(0);
  expect(project.calls().map(({ step }) => step)).toEqual(['2']);
  expect(project.git('diff', '--name-only', 'main', 'claude-iterate/plan')).toBe('begun\none\ntwo');
});

test("a clone with no journal knows a landed phase of format 2 by its commit's trailer", async () => {
  const clone = plainProject();
  clone.git('clone', storedProject().root, '.');
  clone.script({ work: [{ write: { two: '', 'node_modules/dep': '' }, claim }] });
  expect((await cli(clone, 'plan', 'run', '--branch')).code).toBe(0);
  expect(clone.calls().map(({ step }) => step)).toEqual(['2']);
});

test('a run with --each of format 2 keeps its list and its prompt', async () => {
  const project = storedProject();
  project.script({ work: [{ sh: 'echo done >> notes/b.md', claim }] });
  expect((await cli(project, 'resume', 'each')).code).toBe(0);
  expect(project.calls()).toMatchObject([{ prompt: expect.stringContaining('Finish notes/b.md') }]);
});

test("an issue's run of format 2 keeps its pull request, its link and its comment's marker", async () => {
  const project = storedProject();
  expect(await cliJson(project, 'show', 'issue-1')).toMatchObject([
    { pullRequest: { number: 2, isDraft: false } },
  ]);
  expect(readLink(project.path(`${WORKSPACES}/issue-1`))).toMatchObject({
    issue: 1,
    pushed: project.git('rev-parse', 'claude-iterate/issue-1'),
  });
  const body = readFileSync(join(FIXTURE, 'progress-comment.txt'), 'utf8');
  const connection = { mayBeUs: () => Promise.resolve(true) } as unknown as Connection;
  expect(await markerOf({ body } as Comment, connection)).toMatchObject({
    kind: 'progress',
    standing: 'completed',
    spentUsd: 0.25,
  });
});
