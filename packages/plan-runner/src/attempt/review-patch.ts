import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { makeFolder, PRIVATE, removeTree } from '@ci/files';
import { isGenerated } from '@ci/files/internal';
import type { StepChanges } from '../model/place.js';

/** About 30,000 tokens. */
const MAX_SHOWN_BYTES = 120_000;

/** A smaller share would show a file's header and nothing else. */
const LEAST_SHARE_BYTES = 400;

/** A longer line is written in pieces, so that a minified file is never held whole. */
const MAX_LINE_LENGTH = 1024 * 1024;

const HEADER = 'diff --git ';

/** One file's part of the saved patch. */
interface Section {
  header: string;
  offset: number;
  bytes: number;
  added: number;
  removed: number;
}

/** As much of a patch as a prompt can hold. */
export interface PatchExcerpt {
  text: string;
  /** Whether anything is summarised or cut short. */
  isPartial: boolean;
}

/**
 * Writes the whole patch to its file, without secrets, and returns an excerpt. Generated files are
 * only summarised. The other files share the excerpt's space, so that no large file can push the
 * rest out.
 */
export async function savePatch(
  { streamPatch, patchFile }: Pick<StepChanges, 'streamPatch' | 'patchFile'>,
  clean: (text: string) => string,
): Promise<PatchExcerpt> {
  makeFolder(dirname(patchFile));
  // The agent may have left a symbolic link at this path.
  removeTree(patchFile);
  const file = openSync(patchFile, 'wx+', PRIVATE);
  try {
    return excerptOf(file, await writeSections(file, streamPatch, clean));
  } finally {
    closeSync(file);
  }
}

async function writeSections(
  file: number,
  streamPatch: StepChanges['streamPatch'],
  clean: (text: string) => string,
): Promise<Section[]> {
  const sections: Section[] = [];
  const decoder = new StringDecoder();
  let [rest, offset] = ['', 0];
  function write(text: string): void {
    for (const part of text.split(/(?<=\n)(?=diff --git )/)) {
      if (part.startsWith(HEADER)) {
        const header = part.slice(0, part.indexOf('\n'));
        sections.push({ header: clean(header), offset, bytes: 0, added: 0, removed: 0 });
      }
      const bytes = writeSync(file, clean(part));
      offset += bytes;
      const section = sections.at(-1);
      if (!section) continue;
      section.bytes += bytes;
      section.added += part.match(/^\+(?!\+\+ )/gm)?.length ?? 0;
      section.removed += part.match(/^-(?!-- )/gm)?.length ?? 0;
    }
  }

  await streamPatch((chunk) => {
    rest += decoder.write(chunk);
    const end = rest.length > MAX_LINE_LENGTH ? rest.length : rest.lastIndexOf('\n') + 1;
    write(rest.slice(0, end));
    rest = rest.slice(end);
  });
  write(rest + decoder.end());
  return sections;
}

function excerptOf(file: number, sections: Section[]): PatchExcerpt {
  const isSummarised = ({ header }: Section): boolean => isGenerated(header.replace(/"$/, ''));
  const written = sections.filter((it) => !isSummarised(it));
  const shown = written.slice(0, MAX_SHOWN_BYTES / LEAST_SHARE_BYTES);
  const share = fairShare(shown.map(({ bytes }) => bytes));
  const counts = ({ added, removed }: Section): string => `+${added} -${removed} lines`;

  const parts = shown.map((section) => {
    const start = Buffer.alloc(Math.min(section.bytes, share));
    readSync(file, start, 0, start.length, section.offset);
    if (section.bytes <= share) return start.toString();
    const lines = start.toString().replace(/\n[^\n]{0,200}$/, '');
    return `${lines}\n(Cut short. This file has ${counts(section)} in all.)\n`;
  });
  const summaries = sections
    .filter(isSummarised)
    .slice(0, shown.length + 50)
    .map((section) => `${section.header}\n(Generated: ${counts(section)}.)\n`);
  return {
    text: [...parts, ...summaries].join(''),
    isPartial: shown.length < sections.length || shown.some(({ bytes }) => bytes > share),
  };
}

/**
 * The most bytes that one file may take in the excerpt, once the smaller files have been given all
 * they need.
 */
function fairShare(sizes: number[]): number {
  let room = MAX_SHOWN_BYTES;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (sizes.length - index));
    if (size > share) return share;
    room -= size;
  }
  return MAX_SHOWN_BYTES;
}
