import { printable } from '@ci/files';
import { readPatch } from '@ci/report';
import { currentProject } from '../current-project.js';
import { isTerminal, STDOUT, write } from '../output/descriptor.js';
import {
  type Colors,
  chooseColors,
  printError,
  printJson,
  printWarnings,
} from '../output/print.js';

export async function diff(name: string, { json }: { json?: boolean }): Promise<void> {
  const project = currentProject();
  const { patch, files, isUnlanded } = await readPatch({ project, name, env: process.env });
  if (json) return printJson({ name, files, isUnlanded, patch: patch.toString() });
  if (files.length === 0) return printError([`${name} has changed no file.`]);
  if (isUnlanded)
    printWarnings(['This is the work so far. It is not proven, and not on the branch.']);
  // A terminal would act on control characters that an agent has written, so they are removed. A
  // pipe or a file gets every byte, so that the patch applies.
  write(
    STDOUT,
    isTerminal(STDOUT) ? colorPatch(patch, chooseColors(project.config.colors)) : patch,
  );
}

function colorPatch(patch: Buffer, { bold, cyan, green, red }: Colors): string {
  return printable(patch.toString()).replace(/^(?:diff --git |@@|[+-]).*/gm, (line) => {
    if (/^(?:diff|\+\+\+ |--- )/.test(line)) return bold(line);
    return line.startsWith('@') ? cyan(line) : line.startsWith('+') ? green(line) : red(line);
  });
}
