import * as z from 'zod/mini';
import type { AgentRequest } from '../agent.js';
import { parseLine } from '../fields.js';
import askForAnswer from './answer.md';

/** An answer is a few sentences. Searching more of the text than this could be slow. */
const MOST_SEARCHED = 64 * 1024;
const MOST_CLOSING_BRACES = 10;

/** The prompt with what these clients have no flag for: a persona's instructions, and the shape of the answer. */
export function fullPrompt({ prompt, access, answerSchema }: AgentRequest): string {
  const instructions = access.kind === 'edit' ? access.persona?.instructions : undefined;
  const shape = answerSchema && `${askForAnswer}\n${JSON.stringify(answerSchema)}`;
  return [instructions, prompt, shape].filter(Boolean).join('\n\n');
}

/** The last JSON object in some closing words. One that comes earlier may be quoted from the work. Pure. */
export function findAnswer(words: string): unknown {
  const text = words.slice(-MOST_SEARCHED);
  const starts = [...text.matchAll(/\{\s*"/g)].map(({ index }) => index);
  const ends = [...text.matchAll(/\}/g)].map(({ index }) => index + 1);
  for (const end of ends.slice(-MOST_CLOSING_BRACES).reverse()) {
    const open = starts.filter((start) => start < end);
    for (const start of open) {
      const answer = parseLine(z.looseObject({}), text.slice(start, end));
      if (answer) return answer;
    }
    // An object that does not parse is no reason to take one from before it.
    if (open.length > 0 && !text.slice(0, end - 1).includes('}', open.at(-1))) return undefined;
  }
  return undefined;
}
