import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The ways in which a shell script repeats the secret in `$S`. */
export const REPEATS = [
  'printf "%s\\n" "$S"',
  'node -p "encodeURIComponent(process.env.S)"',
  'node -p "new URLSearchParams({ q: process.env.S }).toString()"',
  'node -p "JSON.stringify({ a: process.env.S })"',
  'printf "%s" "$S" | base64',
  'printf "someone:%s\\n" "$S" | base64',
];

/** Whether a text shows a secret's core of letters and digits, which escaping leaves alone, or has it in base64. */
export function shows(text: string, core: string): boolean {
  const inBase64 = ['', 'a', 'ab'].map((it) =>
    Buffer.from(it + core)
      .toString('base64')
      .slice(4, -4),
  );
  return [core, ...inBase64].some((it) => text.includes(it));
}

/** The text of every file under a folder, by path. */
export function readAll(folder: string): [path: string, text: string][] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((it) => it.isFile())
    .map(({ parentPath, name }) => [
      join(parentPath, name),
      readFileSync(join(parentPath, name), 'utf8'),
    ]);
}
