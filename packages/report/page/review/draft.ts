import { listSome } from '@ci/schema';
import { createContext } from 'preact';
import { useMemo } from 'preact/hooks';
import { useStoredState } from '../browser-state.js';

/** A line of a diff, by its number in the old and in the new file. An added or a removed line has only one. */
export interface Line {
  old?: number;
  now?: number;
  /** With its sign. */
  text: string;
}

/** A comment that has not been sent. */
export interface Comment {
  id: number;
  path: string;
  lines: Line[];
  text: string;
}

/** The comments on a run. They are kept in the browser until they are sent. */
export interface Draft {
  comments: Comment[];
  /** Begins a comment, or moves the one with that id. Other comments that are still empty are dropped. */
  place(this: void, place: Pick<Comment, 'path' | 'lines'>, id?: number): number;
  write(this: void, id: number, text: string): void;
  remove(this: void, ...ids: number[]): void;
}

/** Absent where no comment could be sent, as in a saved report. */
export const DraftContext = createContext<Draft | undefined>(undefined);

const MAX_QUOTED_LINES = 60;

export function useDraft(workspace: string): Draft {
  const [stored, store] = useStoredState(`draft.${workspace}`, 'localStorage');
  return useMemo(() => {
    const comments = JSON.parse(stored || '[]') as Comment[];
    const save = (next: Comment[]): void => store(JSON.stringify(next));
    return {
      comments,
      place(place, id = Date.now()) {
        const { text = '' } = comments.find((it) => it.id === id) ?? {};
        save([
          ...comments.filter((it) => it.id !== id && it.text.trim() !== ''),
          { ...place, id, text },
        ]);
        return id;
      },
      write: (id, text) => save(comments.map((it) => (it.id === id ? { ...it, text } : it))),
      remove: (...ids) => save(comments.filter(({ id }) => !ids.includes(id))),
    };
  }, [stored, workspace]);
}

/** `line 3`, `lines 3 to 5`, or `the removed line 3`. */
export function nameOfLines(lines: Line[]): string {
  const kept = lines.flatMap(({ now }) => now ?? []);
  const numbers = kept.length > 0 ? kept : lines.flatMap(({ old }) => old ?? []);
  const range =
    numbers.length > 1 ? `lines ${numbers[0]} to ${numbers.at(-1)}` : `line ${numbers[0]}`;
  return kept.length > 0 ? range : `the removed ${range}`;
}

/** The note that an agent gets for these comments. */
export function toNote(comments: Comment[]): string {
  const sections = comments.map(({ path, lines, text }) => {
    const quoted = lines.slice(0, MAX_QUOTED_LINES).map((it) => `    ${it.text}`);
    return `In ${path}, ${nameOfLines(lines)}:\n\n${quoted.join('\n')}\n\n${text.trim()}`;
  });
  const paths = [...new Set(comments.map(({ path }) => path))];
  return [`Comments on ${listSome(paths, 3)}`, ...sections].join('\n\n');
}
