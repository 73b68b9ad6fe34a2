import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf, tempFolder } from '@ci/testkit';
import { onTestFinished, vi } from 'vitest';
import {
  type Ending,
  type SuperviseOptions,
  type SupervisorEvent,
  supervise,
  type Terminal,
  type TerminalEvent,
  type TerminalListener,
} from '../src/index.js';

export const OPEN = '- [x] 1. Set up\n- [ ] 2. Add the parser\n';
export const DONE = '- [x] 1. Set up\n- [x] 2. Add the parser\n';

interface Setup extends Omit<Partial<SuperviseOptions>, 'tasks' | 'terminal'> {
  tasks?: string;
  terminal?: Partial<Terminal>;
  /** The recording that follows what was typed. By default the screen stays as it is. */
  answer?: (text: string) => string | undefined;
}

/** A supervisor on a scripted clock, over a terminal that shows recordings of the real client. */
export async function stage(first: string, { tasks, terminal, answer, ...options }: Setup = {}) {
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'],
  });
  const root = tempFolder();
  const setTasks = (text: string) => writeFileSync(join(root, 'tasks.md'), text);
  if (tasks) setTasks(tasks);
  const stop = new AbortController();
  const seen = {
    typed: [] as string[],
    typedAt: [] as number[],
    restarts: [] as object[],
    events: [] as SupervisorEvent[],
    ending: undefined as Ending | undefined,
  };
  let listener: TerminalListener;
  let isClosed = false;
  let showing = first;
  const emit = (event: TerminalEvent) => void listener(event);
  const show = (name: string) => {
    showing = name;
    emit({ type: 'output', data: outputOf(name) });
  };

  const finished = supervise({
    ...options,
    tasks: { root, file: tasks && 'tasks.md' },
    signal: stop.signal,
    onEvent: (event) => seen.events.push(event),
    terminal: {
      size: { cols: 90, rows: 28 },
      open(given) {
        listener = given;
        show(first);
      },
      submit(text) {
        seen.typed.push(text);
        seen.typedAt.push(Date.now());
        show(answer?.(text) ?? showing);
      },
      async restart({ prompt, isFresh }) {
        seen.restarts.push({ prompt, isFresh });
        emit({ type: 'restart' });
        show('ready');
      },
      close() {
        isClosed = true;
      },
      ...terminal,
    },
  }).then((ending) => {
    seen.ending = ending;
  });
  onTestFinished(async () => {
    vi.useRealTimers();
    stop.abort();
    await finished;
  });

  async function pass(seconds: number) {
    for (let left = seconds * 1000; left > 0; left -= 500)
      await vi.advanceTimersByTimeAsync(Math.min(left, 500));
    if (isClosed) await finished;
  }
  await pass(0.1);
  const messages = (type: string) =>
    seen.events.filter((it) => it.type === type).map((it) => it.message);
  return Object.assign(seen, { root, show, emit, pass, setTasks, messages, finished });
}
