import { execFile } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Conversation, gitProject, type Move, type TempProject } from '@ci/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, cli, cliJson } from './cli.js';
import { PINNED_CLIENT } from './pinned-client.js';
import { bash, claim, realClientIn, write } from './real-client.js';

const REPOSITORY = join(import.meta.dirname, '..');
const SKILLS = join(REPOSITORY, 'plugin/skills');

/** The baseline is held up until the user's client has gone. */
const FILES = {
  'package.json': '{"scripts": {"test": "sh test.sh"}}',
  'test.sh': 'until [ -e ~/gone ]; do sleep 0.05; done; grep -q right answer',
  '.claude-iterate.json': '{"setup": "true", "sandbox": false}',
  answer: 'wrong',
};
const GOAL = 'Make the answer right. Mind $(touch ran) and "quotes".';
const WORDS = { name: 'task', goal: GOAL, dollars: '3', answer: 'It is right.' };

async function client({ root, env }: TempProject, ...args: string[]) {
  const running = promisify(execFile)(PINNED_CLIENT, args, { cwd: root, env });
  running.child.stdin?.end();
  return (await running).stdout;
}

/** Like a real model, it knows the commands only from the skill that the client has given it. */
function follow({ prompt }: Conversation, wanted: RegExp): Move[] {
  return [...prompt.matchAll(/```sh\n([^`]+)```/g)]
    .map(([, command = '']) => command)
    .filter((command) => wanted.test(command))
    .map((command) =>
      bash(
        command
          .replace(/<(\w+)>/g, (_, word: keyof typeof WORDS) => WORDS[word])
          .replace('20s', '0'),
      ),
    );
}

/** A project with the plugin installed, whose `say` runs one skill in a client of its own. */
async function withPlugin(work: (conversation: Conversation) => Move[]) {
  let user: typeof work = () => [];
  const { project, conversations } = await realClientIn(gitProject(FILES), (it) => {
    if (it.role === 'reviewer')
      return [
        { tool: 'StructuredOutput', input: { verdict: 'pass', summary: 'Fine.', issues: [] } },
      ];
    return it.prompt.includes('/iterate:') ? user(it) : work(it);
  });
  project.write({ '../bin/claude-iterate': `#!/bin/sh\nexec node '${CLI}' "$@"\n` });
  chmodSync(project.path('../bin/claude-iterate'), 0o755);
  for (const folder of ['.claude-plugin', 'plugin'])
    cpSync(join(REPOSITORY, folder), project.path(`../clone/${folder}`), { recursive: true });
  await client(project, 'plugin', 'marketplace', 'add', project.path('../clone'));
  await client(project, 'plugin', 'install', 'iterate@iterate');
  onTestFinished(async () => {
    await cli(project, 'stop', 'task');
  });

  async function say(skill: string, moves: typeof user) {
    user = moves;
    const before = conversations.length;
    await client(project, '--print', `/iterate:${skill}`, '--allowedTools', 'Bash,Write');
    return conversations[before]?.results.map(({ text }) => text).join('\n');
  }
  return { project, conversations, say };
}

test('the pinned client finds no fault in the marketplace or the plugin', async () => {
  const { project } = await realClientIn(gitProject(), () => []);
  for (const folder of [REPOSITORY, join(REPOSITORY, 'plugin')])
    expect(await client(project, 'plugin', 'validate', '--strict', folder)).toContain('passed');
});

test.for(readdirSync(SKILLS))('the skill %s has only fields of the open format', (name) => {
  expect(readFileSync(join(SKILLS, name, 'SKILL.md'), 'utf8')).toMatch(
    new RegExp(
      `^---\nname: ${name}\ndescription: [^:\n]{1,1024}\nlicense: MIT\ncompatibility: [^:\n]{1,500}\n---\n`,
    ),
  );
});

test('a goal is handed over, outlives the client, asks its question, and is proven', async () => {
  const { project, conversations, say } = await withPlugin((it) =>
    it.prompt.includes(WORDS.answer)
      ? [write('answer', 'right'), claim(it)]
      : [claim(it, { complete: false, blockers: ['Which answer is wanted?'] })],
  );
  expect(await say('hand-over', (it) => follow(it, /^claude-iterate (?!plan)/))).toMatch(
    /npm test[^]*Dry run of task[^]*running in the background[^]*goes on/,
  );
  project.write({ '../home/gone': '' });
  expect((await cli(project, 'wait', 'task')).code).toBe(4);
  expect([conversations.at(-1)?.prompt, project.exists('ran')]).toEqual([
    expect.stringContaining(GOAL),
    false,
  ]);

  expect(await say('run-status', (it) => follow(it, /list|show|tell|resume/))).toContain(
    'Which answer is wanted?',
  );
  expect((await cli(project, 'wait', 'task')).code).toBe(0);
  expect(await say('run-evidence', (it) => follow(it, /report/))).toMatch(
    /completed[^]*Tested[^]*\+right/,
  );
  expect([project.read('answer'), project.git('show', 'claude-iterate/task:answer')]).toEqual([
    'wrong',
    'right',
  ]);
  expect(await cliJson(project, 'config', '--workspace', 'task', 'maxCost')).toMatchObject([
    { value: 3 },
  ]);
});

test("a plan in the skill's form is handed over", async () => {
  const { project, say } = await withPlugin((it) => [
    write('answer', `right ${it.number}`),
    claim(it),
  ]);
  await say('hand-over', (it) => {
    const [, plan = ''] = /```markdown\n([^]+?)```\n/.exec(it.prompt) ?? [];
    return [
      write('claude-iterate/plans/task.md', plan.replaceAll('a command', 'test -s answer')),
      ...follow(it, /^claude-iterate plan/),
    ];
  });
  project.write({ '../home/gone': '' });
  expect(await cliJson(project, 'wait', 'task')).toMatchObject([
    { outcome: 'completed', branch: 'claude-iterate/task', steps: [{ id: '1' }, { id: '2' }] },
  ]);
});
