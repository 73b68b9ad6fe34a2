import { chmodSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { plainProject, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { actionsIn, CLIENT_ARGS, logged, supervised, TASKS } from './supervise.js';
import { inTerminal } from './terminal.js';

test('in a terminal, bytes, size and the exit code pass through, and nothing is added', async () => {
  const client = String.raw`#!/bin/sh
stty raw -echo
printf '\033[31mred\033[0m\n%s|' "$(stty size)"
head -c 17 > keys
while [ "$(stty size)" = '24 200' ]; do sleep 0.02; done
printf '%s|' "$(stty size)"
exit 7`;
  const project = plainProject({ '../bin/claude': client });
  chmodSync(project.path('../bin/claude'), 0o755);
  const terminal = inTerminal(project, 'supervise');
  await terminal.shows('|');
  terminal.resize(100, 30);
  terminal.type('\x03\x1b[200~é\r\x1b[201~\x04');
  expect([await terminal.exitCode, terminal.raw(), project.read('keys')]).toEqual([
    7,
    '\x1b[31mred\x1b[0m\n24 200|30 100|',
    '\x03\x1b[200~é\r\x1b[201~\x04',
  ]);
});

test('a draft in the real client gets no byte, and supervision goes passive once the tasks are done', async () => {
  const { project, heard } = await supervised(
    () => ({ say: 'Noted.' }),
    '- [ ] 1. Add the parser\n',
  );
  const terminal = inTerminal(project, 'supervise', ...CLIENT_ARGS);
  const hasLogged = (message: string) =>
    until(() => logged(project).some((it) => it.message?.includes(message)));
  await hasLogged('ready');
  terminal.type('Half a thought');
  // Both the pause after a key and the wait for a nudge pass meanwhile.
  await sleep(22_000);
  terminal.type('\r');
  await terminal.shows('Noted.');
  project.write({ [TASKS]: '- [x] 1. Add the parser\n' });
  await hasLogged('Nothing more is done');
  terminal.type('/exit\r');
  expect([await terminal.exitCode, heard, actionsIn(logged(project))]).toEqual([
    0,
    ['Half a thought'],
    [],
  ]);
});
