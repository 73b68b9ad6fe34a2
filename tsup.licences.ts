import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** A bundle holds other people's code, whose licences ask that their text goes with it. */
export function writeLicences(path: string): Plugin {
  return {
    name: 'licences',
    setup(build) {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
          (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
        );
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, [...new Set(folders)].map(noticeOf).sort().join('\n\n'));
      });
    },
  };
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const texts = readdirSync(folder)
    .filter((it) => /^(licen[cs]e|notice)/i.test(it))
    .map(read);
  return [`=== ${name} ${version} (${license}) ===`, ...texts].join('\n\n');
}
