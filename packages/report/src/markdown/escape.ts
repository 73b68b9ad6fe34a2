import { oneLine } from '@ci/files';
import { clip } from '@ci/schema';

/** A forge sees no mention, reference or link where this stands within one, and a reader sees nothing. */
const JOINER = '\u2060';

const REFERENCE = /[@#](?=\S)|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi;

/** Anyone's words, on one line, as text that a forge neither renders nor acts on. */
export function text(words: string, most = 300): string {
  return clip(oneLine(words), most)
    .replace(REFERENCE, `$&${JOINER}`)
    .replace(/[\\`*_[\]<>|~$&!#]/g, '\\$&')
    .replace(/^(\d*)([-+=.)])/, '$1\\$2');
}

/** The runner's words, which put commands in backticks. */
export function reason(words: string): string {
  const parts = clip(oneLine(words), 1000).split(/`([^`]+)`/);
  const shown = parts.map((part, index) =>
    index % 2
      ? code(part.replace(/@(?=\w)/g, `@${JOINER}`))
      : part.replace(/\S(?:.*\S)?/, (it) => text(it, 1000)),
  );
  return shown.join('');
}

/** A command or a path. A forge acts on nothing in code. */
export function code(words: string): string {
  const content = clip(oneLine(words), 300);
  const marks = fenceFor(content, 1);
  return marks.length > 1 ? `${marks} ${content} ${marks}` : `${marks}${content || ' '}${marks}`;
}

export function codeBlock(content: string): string {
  const fence = fenceFor(content, 3);
  return `${fence}text\n${content}\n${fence}`;
}

function fenceFor(content: string, least: number): string {
  const runs = content.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), least));
}
