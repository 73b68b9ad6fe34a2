import { oneLine } from '@ci/files';
import { clip } from '@ci/schema';

/** An invisible character that stops a forge from recognising a mention, a reference or a link. */
const JOINER = '\u2060';

const REFERENCE = /[@#](?=\S)|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi;

/**
 * Escapes untrusted text onto one line, so that a forge neither renders it as Markdown nor acts on
 * it.
 */
export function text(words: string, most = 300): string {
  return clip(oneLine(words), most)
    .replace(REFERENCE, `$&${JOINER}`)
    .replace(/[\\`*_[\]<>|~$&!#]/g, '\\$&')
    .replace(/^(\d*)([-+=.)])/, '$1\\$2');
}

/** Escapes a reason from the runner, but keeps the commands that it puts in backticks as code. */
export function reason(words: string): string {
  const parts = clip(oneLine(words), 1000).split(/`([^`]+)`/);
  const shown = parts.map((part, index) =>
    index % 2
      ? code(part.replace(/@(?=\w)/g, `@${JOINER}`))
      : part.replace(/\S(?:.*\S)?/, (it) => text(it, 1000)),
  );
  return shown.join('');
}

/** Formats a command or a path as inline code, in which a forge acts on nothing. */
export function code(words: string): string {
  const content = clip(oneLine(words), 300);
  const marks = fenceFor(content, 1);
  return marks.length > 1 ? `${marks} ${content} ${marks}` : `${marks}${content || ' '}${marks}`;
}

export function codeBlock(content: string): string {
  const fence = fenceFor(content, 3);
  return `${fence}text\n${content}\n${fence}`;
}

function fenceFor(content: string, minLength: number): string {
  const runs = content.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), minLength));
}
