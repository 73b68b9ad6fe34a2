import { join } from 'node:path';
import { listFolder, readText, statIfPresent } from '@ci/files';
import { IterateError } from '@ci/schema';
import MarkdownIt from 'markdown-it';

/** One box of a task list. */
export interface Task {
  /** The title as written, with its id. */
  title: string;
  status: 'pending' | 'in-progress' | 'done' | 'blocked';
  isOptional: boolean;
  /** The task's indentation. It is a subtask of the last task that has less. */
  indent: number;
}

/** A task, and where its box is. Lines and columns count from 0. */
export interface Box extends Task {
  line: number;
  /** The column of the sign, which is just after the opening bracket if there is one. */
  column: number;
  sign: string;
}

const SPEC_FOLDERS = ['.spec-workflow/specs', '.claude/specs', '.kiro/specs', 'specs'];

const BULLET = String.raw`(?:(?:[-*+•]|\d+[.)])\s+|[-*+](?=\[[ x]\] ))`;
/** What may come before a box: a heading's marks, emphasis, or an id. */
const LEAD = String.raw`(?:#{1,6}\s+)?(?:\*\*|__)?(?:\d[\d.]*\)?\s+)?`;
/**
 * The sign in a box. An unknown sign counts as pending, so that it is never taken for done. A
 * letter such as `[P]` is a tag, not a box.
 */
const MARK = String.raw` *(?:[xo]|done|wip|todo|doing|in progress|blocked|[^\p{L}\d\]\\ ]{0,3}) *`;
/** An empty box is a task even where a link would follow it. */
const BOX = String.raw`\\?\[(?:( +)\\?\]|(${MARK})\\?\](?![([]))`;
const OPTIONAL = String.raw`\\?\*(?=[\s\d]|$)`;
const TASK = new RegExp(String.raw`^([\s>]*)(${BULLET})?${LEAD}${BOX}(${OPTIONAL})?\s*(.*)`, 'iu');
/** A box that is one sign, as an agent's terminal prints it. */
const SIGN_TASK = new RegExp(String.raw`^([\s>⎿]*)(?:${BULLET})?([☐☑☒✅]\ufe0f?)\s*(.*)`, 'u');
const STATUSES: Record<string, Task['status']> = {
  x: 'done',
  done: 'done',
  '-': 'in-progress',
  '~': 'blocked',
  blocked: 'blocked',
};

/** The task lists in the places where spec workflows keep them. */
export function findTaskLists(root: string): string[] {
  const isFolder = (path: string): boolean => statIfPresent(path)?.isDirectory() ?? false;
  return SPEC_FOLDERS.map((folder) => join(root, folder))
    .filter(isFolder)
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)))
    .filter((folder) => isFolder(folder) && statIfPresent(join(folder, 'tasks.md'))?.isFile())
    .map((folder) => join(folder, 'tasks.md'));
}

/**
 * Reads the boxes of a Markdown task list.
 * @throws IterateError if the file is missing or has no task. Neither may be taken for "all done".
 */
export function readTaskList(path: string): Task[] {
  const text = statIfPresent(path)?.isDirectory() ? undefined : readText(path);
  if (text === undefined)
    throw new IterateError('TASKS_NOT_FOUND', `There is no task list at ${path}`, {
      hint: 'Name a Markdown file that lists them.',
    });
  const tasks = findBoxes(text).map(({ title, status, isOptional, indent }) => ({
    title,
    status,
    isOptional,
    indent,
  }));
  if (tasks.length > 0) return tasks;
  throw new IterateError('NO_TASKS', `No task is recognised in ${path}`, {
    hint: 'Write each as a list item with a box, such as "- [ ] Add the parser".',
  });
}

/** The tasks that must still be done, apart from those that only wait for their own subtasks. */
export function tasksLeft(tasks: Task[]): Task[] {
  const isLeft = ({ status, isOptional }: Task): boolean => status !== 'done' && !isOptional;
  return tasks.filter((task, index) => {
    if (!isLeft(task)) return false;
    for (let at = index + 1; (tasks[at]?.indent ?? -1) > task.indent; at++)
      if (isLeft(tasks[at] ?? task)) return false;
    return true;
  });
}

/** The boxes of a Markdown text, apart from those in code and comments. Pure. */
export function findBoxes(text: string): Box[] {
  const lines = withoutCode(text);
  return [...lines.flatMap(toBox), ...findSignBoxes(lines)].sort((a, b) => a.line - b.line);
}

/** `✅` is a box only in a list that has `☐` or `☑` too. Elsewhere it is a decoration. */
function findSignBoxes(lines: string[]): Box[] {
  const lists: Box[][] = [];
  for (const [line, source] of lines.entries()) {
    const [, indent, sign = '', title = ''] = SIGN_TASK.exec(source) ?? [];
    if (indent === undefined) continue;
    if (lists.at(-1)?.at(-1)?.line !== line - 1) lists.push([]);
    lists.at(-1)?.push({
      title: title.replaceAll('**', '').trim(),
      status: sign.startsWith('☐') ? 'pending' : 'done',
      isOptional: false,
      indent: indent.replaceAll('\t', '    ').length,
      line,
      column: source.indexOf(sign),
      sign,
    });
  }
  return lists.filter((list) => list.some(({ sign }) => !sign.startsWith('✅'))).flat();
}

function toBox(source: string, line: number): Box[] {
  const [, indent, bullet, blank, sign = '', star, title = ''] = TASK.exec(source) ?? [];
  const mark = sign.trim().toLowerCase();
  // Outside a list, only `[ ]`, `[x]` and `[-]` are sure to be boxes.
  if (indent === undefined || (!bullet && !blank && mark !== 'x' && mark !== '-')) return [];
  return [
    {
      title: title.replaceAll('**', '').trim(),
      status: STATUSES[mark] ?? 'pending',
      isOptional: star !== undefined,
      indent: indent.replaceAll('\t', '    ').length,
      line,
      column: source.indexOf('[') + 1,
      sign: blank ?? sign,
    },
  ];
}

/**
 * Blanks the lines of code blocks and comments, which hold no tasks. An unclosed fence is not
 * treated as code, and neither is a list item that is indented too deeply.
 */
function withoutCode(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  const parser = new MarkdownIt({ html: true }).disable(['table', 'inline', 'text_join']);
  for (const { type, map, level, markup, content } of parser.parse(text, {})) {
    const [first = 0, end = 0] = map ?? [];
    const isHidden =
      (type === 'fence' && end - first > 1 && lines[end - 1]?.includes(markup)) ||
      (type === 'code_block' && level === 0) ||
      (type === 'html_block' && /^\s*<!--[^]*-->|^\s*<pre[^]*<\/pre>/.test(content));
    if (isHidden) lines.fill('', first, end);
  }
  return lines;
}
