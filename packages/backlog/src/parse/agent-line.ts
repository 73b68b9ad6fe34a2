import { type Block, plainText } from './markdown.js';

/** What a phase's `Agent:` line says, and where. `line` counts from 0. */
export interface AgentLine {
  value: string;
  line: number;
}

/** The first `Agent:` line among a phase's blocks. A bold label counts in the middle of a line too. */
export function findAgentLine(blocks: Block[]): AgentLine | undefined {
  for (const { kind, source, line } of blocks) {
    const at = kind === 'text' ? source.search(/\*\*agent(?::\*\*|\*\*:)|^agent:/i) : -1;
    if (at < 0) continue;
    const rest = source.slice(at).replace(/^[^:]*:\**/, '');
    const value = plainText(rest.split(/[|·•]|\*\*[\w ]+(?::\*\*|\*\*:)/)[0] ?? '').trim();
    if (value !== '') return { value: value.replace(/`|\.$/g, ''), line };
  }
  return undefined;
}
