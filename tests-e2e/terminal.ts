import { stripVTControlCharacters } from 'node:util';
import { type TempProject, until } from '@ci/testkit';
import { spawn } from 'node-pty';
import { onTestFinished } from 'vitest';
import { CLI } from './cli.js';

export interface Terminal {
  /** All that was printed, without escapes. */
  output(): string;
  /** Resolves once the text has been printed since the last keys were typed. */
  shows(text: string): Promise<unknown>;
  raw(): string;
  type(keys: string): void;
  resize(cols: number, rows: number): void;
  exitCode: Promise<number>;
}

/** Starts the built CLI in a real pseudo-terminal. */
export function inTerminal(project: TempProject, ...args: string[]): Terminal {
  const pty = spawn(process.execPath, [CLI, ...args], {
    cwd: project.root,
    env: project.env,
    name: 'xterm-256color',
    cols: 200,
  });
  let raw = '';
  let typedAt = 0;
  let hasExited = false;
  pty.onData((text) => {
    raw += text;
  });
  const exitCode = new Promise<number>((resolve) =>
    pty.onExit((exit) => resolve(exit.exitCode)),
  ).finally(() => {
    hasExited = true;
  });
  onTestFinished(() => {
    if (!hasExited) pty.kill();
  });
  return {
    output: () => stripVTControlCharacters(raw),
    shows: (text) => until(() => stripVTControlCharacters(raw.slice(typedAt)).includes(text)),
    raw: () => raw,
    resize: (cols, rows) => pty.resize(cols, rows),
    type(keys) {
      typedAt = raw.length;
      pty.write(keys);
    },
    exitCode,
  };
}
