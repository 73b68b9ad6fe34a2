import * as z from 'zod/mini';
import type { AgentRequest } from '../agent.js';
import { parseLine } from '../fields.js';
import askForAnswer from './answer.md';

/** An answer is a few sentences. Searching more of the text than this could be slow. */
const MOST_SEARCHED = 64 * 1024;

/** The prompt with what these clients have no flag for: a persona's instructions, and the shape of the answer. */
export function fullPrompt({ prompt, access, answerSchema }: AgentRequest): string {
  const instructions = access.kind === 'edit' ? access.persona?.instructions : undefined;
  const shape = answerSchema && `${askForAnswer}\n${JSON.stringify(answerSchema)}`;
  return [instructions, prompt, shape].filter(Boolean).join('\n\n');
}

/**
 * The JSON object that ends some closing words, or that last has lines of its own in them. One within a sentence may be
 * quoted from the work. There is no answer if the words give its first field another value too. Pure.
 */
export function findAnswer(words: string): unknown {
  const text = words.slice(-MOST_SEARCHED);
  const end = [...text.matchAll(/\}(?=[ \t`]*$)/gm)].at(-1)?.index ?? -1;
  const starts = [...text.slice(0, end + 1).matchAll(/\{\s*"/g)].map(({ index }) => index);
  const answer = starts
    .map((start) => parseLine(z.looseObject({}), text.slice(start, end + 1)))
    .find(Boolean);
  const fields = [...text.matchAll(/"(\w+)"\s*:\s*"?(\w*)/g)];
  const [first] = Object.keys(answer ?? {});
  const values = new Set(fields.flatMap(([, key, value]) => (key === first ? value : [])));
  return values.size > 1 ? undefined : answer;
}
