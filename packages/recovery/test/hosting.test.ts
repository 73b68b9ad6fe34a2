import { outputOf, plainProject, type TempProject, until } from '@ci/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { type SupervisorEvent, supervise } from '../src/index.js';
import { type PtyOptions, ptyTerminal } from '../src/pty/index.js';

/** A project whose client notes its arguments, shows a ready prompt, and then does `then`. */
function projectWith(then = 'exec sleep 60') {
  return plainProject({
    ready: outputOf('ready'),
    '../bin/claude': `#!/bin/sh\ncat ready\necho "$@" >> starts\n${then}\n`,
    starts: '',
  });
}

function host({ root: cwd, env, ...project }: TempProject, options: Partial<PtyOptions> = {}) {
  const stop = new AbortController();
  const events: SupervisorEvent[] = [];
  const folder = project.path('supervisor');
  const ended = supervise({
    terminal: ptyTerminal({ command: 'claude', args: [], cwd, env, folder, ...options }),
    settings: { retry_delay: 0 },
    folder,
    signal: stop.signal,
    onEvent: (event) => events.push(event),
  });
  const end = () => {
    stop.abort();
    return ended;
  };
  onTestFinished(async () => {
    await end();
  });
  return { ended, end, events };
}

async function conversationOfStart(project: TempProject, index: number) {
  const line = await until(() => project.read('starts').split('\n').slice(0, -1)[index]);
  const [, flag, id] = /--(session-id|resume) (\S+)/.exec(line) ?? [];
  return { flag, id };
}

test('an unfinished conversation is resumed for the same job, and not for another', async () => {
  const project = projectWith();
  const starts = [];
  for (const [index, job] of ['A.md', 'A.md', 'B.md'].entries()) {
    const { end } = host(project, { job });
    starts.push(await conversationOfStart(project, index));
    await end();
  }
  expect(starts.map(({ flag }) => flag)).toEqual(['session-id', 'resume', 'session-id']);
  expect(starts[1]?.id).toBe(starts[0]?.id);
});

test('a client that is killed is started again in its conversation', async () => {
  const project = projectWith('[ -e killed ] && exec sleep 60; touch killed; kill -9 $$');
  host(project);
  const { id } = await conversationOfStart(project, 0);
  expect(await conversationOfStart(project, 1)).toEqual({ flag: 'resume', id });
});

test('a client that refuses its flags ends the run, and leaves no conversation to resume', async () => {
  const project = projectWith();
  project.write({ '../bin/claude': '#!/bin/sh\necho "unknown option"; sleep 0.2; exit 1\n' });
  expect(await host(project).ended).toMatchObject({
    outcome: 'error',
    reason: expect.stringContaining('unknown option'),
  });
  expect(project.exists('supervisor/session.json')).toBe(false);
});
