import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Assets } from './html.js';

/** The page is built into `dist`, both in this package and in the CLI, which bundles it. */
export function readAssets(): Assets {
  const read = (name: string): string =>
    readFileSync(join(import.meta.dirname, '../dist', name), 'utf8');
  return { script: read('page.js'), styles: read('page.css') };
}
