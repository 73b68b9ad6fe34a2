import { parseJson } from '@ci/files';
import type { ConfigKey } from '@ci/schema/internal';

const BOOLEANS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

/** A typed value as its key's type. What does not fit stays text, for the schema to refuse. */
export function parseConfigValue({ type, choices }: ConfigKey, text: string): unknown {
  const word = text.trim().toLowerCase();
  switch (type) {
    case 'boolean':
      return Object.hasOwn(BOOLEANS, word) ? BOOLEANS[word] : text;
    case 'number':
    case 'duration':
      if (word === 'false') return false;
      return /^-?\d*\.?\d+$/.test(word) ? Number(word) : text;
    case 'string':
      return choices ? word : text;
    case 'list':
      // A command may hold commas, or be a test such as `[ -f a ]`, and is still one item.
      if (/^\[["\]]|^\[\s+("[^]*"\s*,\s*"[^]*"|"[^"]*")?\s*\]$/.test(word))
        return parseJson(text, 'The value');
      return choices ? word.split(',').map((item) => item.trim()) : [text];
  }
}
