import { generateKeyPairSync } from 'node:crypto';
import type { Turn } from '@ci/testkit';
import { createWorkspace } from '@ci/workspace';
import { describe, expect, test } from 'vitest';
import { verifyGoal } from '../src/index.js';
import { brokenProject, CHECK, DONE, fixes, open, prompts, run } from './goal.js';
import { mounts, pipelineProject, prompt, run as runPipeline } from './pipeline.js';

const KEY = 'shop-9f3k2-live-x81b';
const TOKEN = `ghp_${'aB3'.repeat(12)}`;
const env = { SHOP_API_KEY: KEY };
const BRANCH = 'claude-iterate/goal';
const does = (sh: string): Turn => ({ ...fixes, sh });
const pem = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
  type: 'pkcs8',
  format: 'pem',
});

describe.for([false, true])('with branch: %s', (branch) => {
  test.for([
    ['echo "a\nkey = $SHOP_API_KEY" > made', 'made, line 2, holds the value of SHOP_API_KEY'],
    [
      'printf "user:$SHOP_API_KEY" | base64 > made',
      'made, line 1, holds the value of SHOP_API_KEY',
    ],
    [
      'sed s/.*=// "$CLAUDE_ITERATE_PROJECT/.env" > made',
      'made, line 1, holds the value of DB_PASS',
    ],
    ['printf "\\0$SHOP_API_KEY" > made', 'made holds the value of SHOP_API_KEY'],
    [
      'echo "made -diff" > .gitattributes; echo $SHOP_API_KEY > made',
      'made holds the value of SHOP_API_KEY',
    ],
    [
      'mkdir made; touch made/$SHOP_API_KEY',
      'made/[redacted] is named with the value of SHOP_API_KEY',
    ],
    [`echo "${TOKEN} // secretlint-disable-line" > made`, 'made, line 1, holds a GitHub token'],
    [`echo '${String(pem)}' > made`, 'made, line 1, holds a private key'],
    [
      'echo "api_key: q8Zr2LmX0vB7k3Jd9Wp1Tz5N" > made',
      'made, line 1, holds a secret that is assigned',
    ],
    ['mkdir made; echo PORT=1 > made/.env.production', 'made/.env.production is a new env file'],
    ['mkdir made; echo 1 > made/master.key', 'made/master.key is a new key file'],
    ['truncate -s 51M made', 'made has 51 MiB'],
  ])('work goes back to its agent after: %s', async ([sh = '', told = '']) => {
    const project = brokenProject(
      { work: [does(sh), does('rm -r made')] },
      { '.gitignore': '/.env' },
    );
    project.write({ '.env': 'DB_PASS=Tr0ub4dor&3!xQ\n' });
    const { outcome, events } = await run(project, { checks: [CHECK], branch, env });

    expect([outcome, prompts(project)]).toEqual([
      'completed',
      [expect.any(String), expect.stringContaining(told)],
    ]);
    expect(JSON.stringify([events, prompts(project)])).not.toMatch(
      new RegExp(`${KEY}|${TOKEN}|Tr0ub`),
    );
    expect(project.git('log', '--format=', '--name-only', '--branches')).not.toContain('made');
  });

  test('what the base holds, and what only looks like a secret, stalls nothing', async () => {
    const sh = [
      'echo $SHOP_API_KEY postgres > copy; echo $SHOP_API_KEY | base64 >> copy; mv fixture moved; mv .env.test .env.ci',
      'echo A_KEY= > .env.example; echo \'password = "hunter2hunter2"\' > login.js',
      'echo "api_key: q8Zr2LmX0vB7k3Jd9Wp1Tz5N" > test/made-up.yml',
    ].join('; ');
    const project = brokenProject(
      { work: [does(sh)] },
      { fixture: `${TOKEN} ${KEY}\n${String(pem)}`, '.env.test': 'A=1' },
    );
    const start = {
      checks: [CHECK],
      branch,
      env: { ...env, PGPASSWORD: 'postgres' },
      maxIterations: 1,
    };
    expect((await run(project, start)).outcome).toBe('completed');
  });

  test('work that keeps its secret is never done, even without the variable, until --allow-land names the file', async () => {
    const project = brokenProject({ work: [does(`mkdir -p keys; echo ${KEY} > keys/a`)] });
    const stalled = {
      outcome: 'stalled',
      reason: expect.stringContaining('keys/a:1 holds'),
      hint: expect.stringContaining('--allow-land keys/a'),
    };
    expect(await run(project, { checks: [CHECK], branch, env })).toMatchObject(stalled);
    expect(await run(project, { branch })).toMatchObject(stalled);
    expect(await run(project, { branch, allowLand: ['keys/*'] })).toMatchObject({
      outcome: 'completed',
    });
  });

  test('a file that the agent then has git ignore is no longer in the way', async () => {
    const project = brokenProject({
      work: [does('echo A=1 > .env'), does('echo .env > .gitignore')],
    });
    expect(await run(project, { checks: [CHECK], branch, maxIterations: 2 })).toMatchObject({
      outcome: 'completed',
    });
  });

  test('the values in an ignored env file that the agent writes are known', async () => {
    const project = brokenProject(
      { work: [does(`echo A_TOKEN=${KEY} > .env; echo ${KEY} > copy`)] },
      { '.gitignore': '.env' },
    );
    expect((await run(project, { checks: [CHECK], branch })).reason).toContain(
      'copy:1 holds the value of A_TOKEN',
    );
  });

  test('verify fails work that may not land', async () => {
    const project = brokenProject({ work: [does('echo $SHOP_API_KEY > copy')] });
    await run(project, { checks: [CHECK], branch, env, maxIterations: 1 });
    expect(
      await verifyGoal({ project: open(project), name: 'goal', env: project.env }),
    ).toMatchObject({
      verdict: 'fail',
      issues: [expect.stringContaining('copy:1 holds')],
    });
  });

  test('a secret that a check writes into a tracked file is reported, and does not land', async () => {
    const project = brokenProject({ work: [fixes] }, { report: '', lock: '' });
    const check = `${CHECK} && echo $SHOP_API_KEY > report && echo new > lock`;
    const { outcome, warnings } = await run(project, { checks: [check], branch, env });
    expect([outcome, warnings.join()]).toEqual([
      'completed',
      expect.stringContaining('report:1 holds the value of SHOP_API_KEY'),
    ]);
    expect(project.git('diff', '--name-only', 'main', branch ? BRANCH : 'main')).toBe(
      branch ? 'answer\nlock' : '',
    );
  });
});

test("in place, the user's own files do not count, nor does their env file make a secret known to the base", async () => {
  const project = brokenProject({ work: [does('cut -d= -f2 .env > copy'), does('rm copy')] });
  project.write({ '.env': `A_TOKEN=${KEY}`, dump: Buffer.alloc(51 * 1024 * 1024), notes: TOKEN });
  expect([(await run(project, { checks: [CHECK] })).outcome, prompts(project).length]).toEqual([
    'completed',
    2,
  ]);
});

test('a secret that only the setup has fetched is known too', async () => {
  const project = brokenProject(
    { work: [does('cut -d= -f2 .env > copy')] },
    { '.gitignore': '.env' },
  );
  project.write({ '../home/vault': `A_TOKEN=${KEY}` });
  const { reason } = await run(project, {
    checks: [CHECK],
    branch: true,
    setup: 'cp ~/vault .env',
  });
  expect(reason).toContain('copy:1 holds the value of A_TOKEN');
});

test('a secret outside a project that is a subfolder is stopped too', async () => {
  const whole = brokenProject(
    { work: [{ sh: 'echo $SHOP_API_KEY > ../made', claim: DONE }] },
    { 'app/a': '' },
  );
  const { reason } = await run({ ...whole, root: whole.path('app') }, { branch: true, env });
  expect(reason).toContain('../made:1 holds');
});

test("a pipeline writes back no secret that an agent's step has added", async () => {
  const work = [
    { write: { 'work/f': `old ${TOKEN}\n${KEY}` } },
    { write: { 'work/f': `new ${TOKEN}` } },
  ];
  const project = pipelineProject(
    [prompt('a', mounts(['lib', 'work', 'readwrite']))],
    { 'lib/f': TOKEN },
    { work },
  );
  Object.assign(project.env, env);
  expect([(await runPipeline(project)).outcome, project.read('lib/f')]).toEqual([
    'completed',
    `new ${TOKEN}`,
  ]);
  expect(prompts(project)[1]).toContain('lib/f, line 2, holds the value of SHOP_API_KEY');
});

test("in place, a secret that an agent has committed is named, and the user's env file is not called new", async () => {
  const commit = 'git add copy; git -c user.name=a -c user.email=a@localhost commit -m Leak';
  const work = [
    does(`echo ${KEY} > copy; ${commit}; rm copy; : > .gitignore`),
    does('echo .env > .gitignore'),
  ];
  const project = brokenProject({ work }, { '.gitignore': '.env' });
  project.write({ '.env': `A_TOKEN=${KEY}` });
  const { outcome, warnings } = await run(project, { checks: [CHECK] });
  expect([outcome, warnings.join()]).toEqual([
    'completed',
    expect.stringMatching(/In the commit .* copy:1 holds/),
  ]);
  expect(prompts(project)[1]).toContain('Restore the ignore rule, and keep the file');
});

test("a key in a workspace's own config neither lands nor is shown", async () => {
  const project = brokenProject({
    work: [{ ...does(`echo ${KEY} > made`), say: KEY }, does('rm made')],
  });
  await createWorkspace(open(project), 'goal', { config: { agents: { claude: { env } } } });
  project.write({ 'claude-iterate/workspaces/damaged/.metadata.json': '{' });
  const { outcome, events } = await run(project, { checks: [CHECK] });
  expect([outcome, prompts(project)[1]]).toEqual([
    'completed',
    expect.stringContaining('holds the value of SHOP_API_KEY'),
  ]);
  expect(JSON.stringify(events)).not.toContain(KEY);
});
