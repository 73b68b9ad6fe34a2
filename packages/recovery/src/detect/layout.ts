import type { Screen } from './emulator.js';

/**
 * The screen, split into its parts. The client indents everything that the model and its tools say,
 * so only the client itself draws at the left edge. That distinguishes a real prompt or spinner
 * from a quoted one.
 */
export interface Layout {
  /** What is above the prompt or dialog, without blank lines. */
  conversation: string[];
  entries: Entry[];
  /** The prompt box. It is absent while something else, such as a dialog, has the keyboard. */
  prompt?: { text: string; isDim: boolean; isCaretAtStart: boolean };
  /** What is under the prompt, or the dialog itself. */
  below: string[];
  notices: string[];
}

/** One item of the conversation, joined into one line. A result, marked `⎿`, is an entry of its own. */
interface Entry {
  marker: string;
  text: string;
}

const RULE = /^(─{3,}( .* ─+)?|▔{3,}( .* ▔+)?)$/;
const PROMPT_MARKER = /^[❯>]( |$)/;
/** Older clients list suggested slash commands under the prompt, at the left edge. */
const SUGGESTED_COMMAND = /^\/[\w:-]+( \(.*\))? {2}/;
const TEXT_COLUMN = 2;
const RIGHT_MARGIN = 3;

export function readLayout({ lines, dimRows, cursor }: Screen): Layout {
  const rules = lines.flatMap((line, y) => (RULE.test(line) ? y : []));
  const [top = -1, bottom = -1] = [rules.at(-2), rules.at(-1)];
  const below = lines.slice(bottom + 1).filter(Boolean);
  const box = top < 0 ? [] : lines.slice(top + 1, bottom);
  // In shell mode the marker is `!`, which makes it a draft even with no text.
  const isBox =
    /^[❯>!#]( |$)/.test(box[0] ?? '') &&
    lines[bottom]?.startsWith('─') &&
    ![...box.slice(1), ...below].some((line) => isAtEdge(line) && !SUGGESTED_COMMAND.test(line));
  if (!isBox) {
    const label = / (.*) /.exec(lines[bottom] ?? '')?.[1];
    const conversation = lines.slice(0, Math.max(bottom, 0)).filter(Boolean);
    return {
      conversation,
      entries: readEntries(conversation),
      below,
      notices: label ? [label] : [],
    };
  }

  const noticeIn = (line = ''): string[] =>
    line.length >= (lines[bottom]?.length ?? 0) - RIGHT_MARGIN || /^ {20}/.test(line)
      ? (/ {2}((?:\S ?)+)$/.exec(line)?.slice(1) ?? [])
      : [];
  const above = isAtEdge(lines[top - 1]) ? [] : noticeIn(lines[top - 1]);
  const isCaretInBox = cursor.y > top && cursor.y < bottom;
  const conversation = lines.slice(0, top - above.length).filter(Boolean);
  return {
    conversation,
    entries: readEntries(conversation),
    prompt: {
      text: box.join('\n').replace(PROMPT_MARKER, ''),
      isDim:
        PROMPT_MARKER.test(box[0] ?? '') &&
        box.every((_, index) => dimRows.includes(top + 1 + index)),
      isCaretAtStart: !isCaretInBox || (cursor.y === top + 1 && cursor.x <= TEXT_COLUMN),
    },
    below,
    notices: [...above, ...below.flatMap((line) => noticeIn(line))],
  };
}

export function isAtEdge(line = ''): boolean {
  return /^\S/.test(line);
}

/** Whether a line of the conversation repeats what was typed. */
export function isEcho(line: string): boolean {
  return PROMPT_MARKER.test(line);
}

function readEntries(conversation: string[]): Entry[] {
  const entries: Entry[] = [];
  for (const line of conversation) {
    const [, marker, text = line.trim()] = /^(?:(\S)| {2}⎿) *(.*)/.exec(line) ?? [];
    const last = entries.at(-1);
    if (marker || line.startsWith('  ⎿')) entries.push({ marker: marker ?? '⎿', text });
    else if (last) last.text += ` ${text}`;
  }
  return entries;
}
