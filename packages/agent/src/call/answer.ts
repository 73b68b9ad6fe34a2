import * as z from 'zod/mini';
import type { AgentRequest } from '../agent.js';
import { parseLine } from '../fields.js';
import askForAnswer from './answer.md';

/** Only this many characters are searched. An answer is short, and a longer search could be slow. */
const MAX_SEARCHED = 64 * 1024;

/**
 * Adds a persona's instructions and the answer's schema to the prompt, for clients with no flag for
 * them.
 */
export function fullPrompt({ prompt, access, answerSchema }: AgentRequest): string {
  const instructions = access.kind === 'edit' ? access.persona?.instructions : undefined;
  const shape = answerSchema && `${askForAnswer}\n${JSON.stringify(answerSchema)}`;
  return [instructions, prompt, shape].filter(Boolean).join('\n\n');
}

/**
 * Finds the JSON answer in an agent's final message: the last object that ends at the end of a
 * line. An object in the middle of a sentence is ignored, since it may be quoted from the work. If
 * the message also gives the object's first field a different value, there is no answer. Pure.
 */
export function findAnswer(message: string): unknown {
  const text = message.slice(-MAX_SEARCHED);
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
