import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The path of a recording of the real client. */
export function recording(name: string): string {
  return join(import.meta.dirname, `../../recovery/test/recordings/${name}.cast`);
}

/** All that the client printed in a recording. */
export function printedIn(name: string): string {
  const [, ...events] = readFileSync(recording(name), 'utf8').trim().split('\n');
  return events
    .map((line) => JSON.parse(line) as string[])
    .flatMap(([, code, data]) => (code === 'o' ? data : []))
    .join('');
}

/**
 * What the client printed in a recording, after a terminal reset, so that it can follow another
 * recording.
 */
export function outputOf(name: string): string {
  return `\x1bc\x1b]7501;state=clear\x07${printedIn(name)}`;
}
