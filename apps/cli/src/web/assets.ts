import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Assets } from '@ci/dashboard';

/** The page is built beside the CLI's bundle. */
export function readAssets(): Assets {
  const read = (name: string): string => readFileSync(join(__dirname, name), 'utf8');
  return { script: read('page.js'), styles: read('page.css') };
}
