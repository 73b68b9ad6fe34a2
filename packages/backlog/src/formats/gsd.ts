import { containsLine } from '../parse/plan-text.js';
import type { Format, Item } from './format.js';

const OPENING = /^[ \t]*<task(?:\s[^<>]*)?>/gm;
const CLOSING = '</task>';

/** A GSD plan: Markdown with `<task>` elements. They hold prose that an XML parser would reject. */
export const gsd: Format = {
  name: 'GSD',
  read(text, problems) {
    const { source } = text;
    const openings = [...source.matchAll(OPENING)];
    const [first] = openings;
    if (!first || !source.includes('<name>')) return undefined;
    const quotes = text.blocks.flatMap((block) => (block.kind === 'code' ? block : []));
    if (quotes.some(containsLine(text.lineAt(first.index)))) return undefined;

    let context = source.slice(0, first.index);
    const items = openings.map(({ 0: tag, index: offset }, index): Item => {
      const rest = source.slice(offset, openings[index + 1]?.index);
      const line = text.lineAt(offset);
      if (!rest.includes(CLOSING))
        problems.add(line, 'This <task> is never closed', `End it with ${CLOSING}.`);
      const element = rest.slice(0, rest.lastIndexOf(CLOSING) + CLOSING.length);
      context += rest.slice(element.length);
      const [named = '', name = ''] = /<(?:name|what-built|decision)>([^<]*)/.exec(element) ?? [];
      const isForPerson = /type=["']checkpoint/.test(tag);
      return {
        id: String(index + 1),
        label: `Task ${index + 1}`,
        title: name
          .replace(/\s+/g, ' ')
          .trim()
          .replace(/^task [\w.]+: */i, ''),
        line,
        text: element.trim(),
        coreText: element.replace(named, ''),
        mark: isForPerson
          ? { reason: 'a checkpoint that needs a person', isSetAside: true }
          : undefined,
      };
    });
    return { items, context: context.replace(/\s*\n\s*\n/g, '\n\n').trim() };
  },
};
