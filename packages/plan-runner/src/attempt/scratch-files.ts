import { lstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { readFolder } from '@ci/files/internal';
import type { AttemptSpec } from '../model/attempt.js';

// A workspace lies in the project, and compilers, linters and test runners do not ask git what it ignores.

/** The file names that such tools look for. A config in the workspaces' folder deals with JSON and Markdown. */
const FOUND_BY_TOOLS =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|ipynb|go|rb|php|cs|s?css|graphql)$|^(package\.json|biome\.jsonc?|\.prettierrc.*|test.*\.txt)$/;

/** A file system's clock may lag ours by this much. */
const CLOCK_TICK_MS = 10;

/** Adds `.scratch` to the name of the code that an agent has put into its step's folder since that time. */
export function shelveScratchFiles({ step, checks }: AttemptSpec, since: number): void {
  function visit(folder: string): void {
    for (const entry of readFolder(folder)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!/^(node_modules|\.git)$/.test(entry.name)) visit(path);
      } else if (FOUND_BY_TOOLS.test(entry.name) && isNew(path))
        renameSync(path, `${path}.scratch`);
    }
  }
  const isNew = (path: string): boolean => lstatSync(path).ctimeMs >= since - CLOCK_TICK_MS;
  const isNeeded = checks.some((it) => /\/working\b/.test(it.hiddenCommand ?? it.command));
  if (!step.policy.startsClean && !isNeeded) visit(step.folder);
}
