import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outputOf, recording, tempFolder } from '@ci/testkit';
import { expect, test } from 'vitest';
import { readKeys } from '../src/detect/keys.js';
import { replay } from '../src/index.js';

/** Each recording's state, cause, and whether it is safe to type. `npm run record` makes them. */
const ENDS: Record<string, [string, string, boolean]> = {
  ready: ['ready', 'ready', true],
  'ready-classic': ['ready', 'ready', true],
  'ready-renamed': ['ready', 'ready', true],
  'answer-like-an-error': ['ready', 'ready', true],
  'answer-like-a-stop': ['ready', 'ready', true],
  compacted: ['ready', 'compacted', true],
  draft: ['user-active', 'draft', false],
  'draft-of-spaces': ['user-active', 'draft', false],
  'shell-mode': ['user-active', 'draft', false],
  transcript: ['user-active', 'overlay', false],
  'model-menu': ['input-waiting', 'dialog', false],
  trust: ['input-waiting', 'dialog', false],
  permission: ['input-waiting', 'dialog', false],
  'permission-quoting-a-prompt': ['input-waiting', 'dialog', false],
  'plan-approval': ['input-waiting', 'dialog', false],
  working: ['working', 'turn', false],
  'tool-running': ['working', 'turn', false],
  retrying: ['working', 'retrying', false],
  background: ['working', 'background', true],
  outage: ['error', 'outage', true],
  'outage-narrow-plain': ['error', 'outage', true],
  'bad-request': ['error', 'api-error', true],
  'sign-in': ['error', 'sign-in', true],
  billing: ['error', 'billing', true],
  'context-limit': ['context-pressure', 'context-limit', true],
  'context-low': ['context-pressure', 'context-low', true],
  'compact-failed': ['context-pressure', 'compact-failed', true],
  'limit-wait': ['usage-limit', 'limit-wait', false],
  'limit-menu': ['usage-limit', 'limit-menu', false],
  exited: ['exited', 'gone', false],
};

function file(text: string | Buffer): string {
  const path = join(tempFolder(), 'recording');
  writeFileSync(path, text);
  return path;
}

const cast = (duration: number, ...events: unknown[][]) =>
  file(
    [{ version: 2, width: 90, height: 28, duration }, ...events]
      .map((it) => JSON.stringify(it))
      .join('\n'),
  );

const names = readdirSync(dirname(recording(''))).map((it) => it.replace('.cast', ''));

test.for(names)(
  'the recording %s ends as it was scripted to, and so does its raw log',
  async (name) => {
    const ends = await Promise.all([recording(name), file(outputOf(name))].map((it) => replay(it)));
    expect(ends.map(({ state, cause, safeToType }) => [state, cause, safeToType])).toEqual([
      ENDS[name],
      ENDS[name],
    ]);
  },
);

test.for(['permission', 'permission-quoting-a-prompt', 'plan-approval', 'tool-running'])(
  'in %s it is at no moment safe to type, once the turn has begun',
  async (name) => {
    const { timeline } = await replay(recording(name));
    expect(
      timeline
        .slice(timeline.findIndex(({ cause }) => cause === 'draft'))
        .filter((it) => it.safeToType),
    ).toEqual([]);
  },
);

test('a key makes the user active for a time, after which a ready prompt becomes idle', async () => {
  const { timeline } = await replay(cast(70, [0, 'o', outputOf('ready')], [5, 'i', '\x1b']));
  expect(timeline.map(({ seconds, state }) => `${Math.round(seconds)} ${state}`)).toEqual([
    '0 ready',
    '5 user-active',
    '35 ready',
    expect.stringMatching(/6[45] idle/),
  ]);
});

test.for([
  ['working', 'hung'],
  ['tool-running', 'turn'],
  ['retrying', 'retrying'],
])('after the hang timeout, %s is %s', async ([name = '', cause]) => {
  expect(await replay(cast(601, [0, 'o', outputOf(name)]))).toMatchObject({
    cause,
    safeToType: false,
  });
});

test('a report of being blocked beats a screen that looks ready', async () => {
  const log = file(`${outputOf('ready')}\x1b]7501;state=blocked:kind=permission\x07`);
  expect(await replay(log)).toMatchObject({ state: 'input-waiting', safeToType: false });
});

test("a prompt that is left on the screen above a shell's is not one", async () => {
  expect((await replay(file(`${outputOf('ready-classic')}\x1b[9B\r\nme@box:~$ `))).safeToType).toBe(
    false,
  );
});

test('the end of a long log is read, with the box that was drawn long before', async () => {
  const frame = '\x1b[H\r\x1b[2B\x1b[38;5;174m*\x1b[39m\x1b[26;3H';
  expect(await replay(file(outputOf('context-limit') + frame.repeat(100_000)))).toMatchObject({
    cause: 'context-limit',
    safeToType: true,
  });
});

test('new wording can be added, and a bad pattern is refused', async () => {
  const log = file(outputOf('bad-request'));
  expect((await replay(log, { settings: { patterns: { contextLimit: ['400 odd'] } } })).cause).toBe(
    'context-limit',
  );
  await expect(replay(log, { settings: { patterns: { outage: ['('] } } })).rejects.toThrow(
    'patterns.outage',
  );
  await expect(replay(log, { settings: { patterns: { outage: ['.*'] } } })).rejects.toThrow(
    'matches empty text',
  );
  await expect(
    replay(log, { settings: { patterns: { outrage: ['a'] } as object } }),
  ).rejects.toThrow('names nothing');
});

test('an asciicast may be of version 3, resized or torn at its end, but not damaged within', async () => {
  const lines = [
    { version: 3, term: { cols: 20, rows: 5 } },
    [1, 'r', '90x28'],
    [1, 'o', outputOf('ready')],
    [40, 'm', ''],
  ].map((it) => JSON.stringify(it));
  expect((await replay(file([...lines, '[0.1, "o", "x"]'.slice(0, -4)].join('\r\n')))).state).toBe(
    'idle',
  );
  await expect(replay(file(lines.toSpliced(2, 0, 'oops').join('\n')))).rejects.toThrow(':3 is not');
});

test.for(['', '{"version": 1}', '{"version": 2, "width": 1e9, "height": 1e9}', '[1, "o", "a"]'])(
  '%j is no recording',
  async (text) => {
    await expect(replay(file(text))).rejects.toMatchObject({ code: 'INVALID_RECORDING' });
  },
);

test('a recording that was saved as UTF-16 is refused, not misread', async () => {
  await expect(
    replay(file(Buffer.from(readFileSync(recording('ready'), 'utf8'), 'utf16le'))),
  ).rejects.toThrow('neither');
});

test.for([
  [
    '\x1b[I\x1b[<35;10;5M\x1b[?62;4c\x1b[?1u\x1b[12;1R\x1b]11;rgb:00/00/00\x1b\\\x1bP>|tmux\x1b\\\x1b[?997;1n',
    undefined,
  ],
  ['\x1b[97;1:3u', undefined],
  ['\x1b[Ia', 'typing'],
  ['\x1b', 'typing'],
  ['\x1b[99;5u', 'typing'],
  ['\x1b\r', 'typing'],
  ['\x1b[13;2u', 'typing'],
  ['\x1b[200~a\r\x1b[201~', 'typing'],
  ['go\r\x1b[O', 'enter'],
  ['\x1b[13u', 'enter'],
])('the input %j is %s', ([data = '', keys]) => {
  expect(readKeys(data)).toBe(keys);
});
