import { cpSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from 'tsup';
import { writeLicences } from '../../tsup.licences.js';

const SOURCE = realpathSync('../../packages/sandbox/node_modules/@anthropic-ai/sandbox-runtime');

/** The runtime is a program of its own, which looks for these beside its folder. */
const BESIDE = [
  'package.json',
  'vendor/seccomp/x64',
  'vendor/seccomp/arm64',
  'vendor/java-proxy-agent',
];

export const sandboxRuntime: Options = {
  entry: { cli: join(SOURCE, 'dist/cli.js') },
  outDir: 'dist/sandbox/bin',
  format: 'cjs',
  outExtension: () => ({ js: '.cjs' }),
  target: 'node20',
  noExternal: [/./],
  shims: true,
  minify: true,
  esbuildPlugins: [writeLicences('dist/sandbox/licences.txt')],
  async onSuccess() {
    for (const path of BESIDE)
      cpSync(join(SOURCE, path), join('dist/sandbox', path), {
        recursive: true,
        filter: (it) => !it.endsWith('.ts'),
      });
  },
};

/** Has @ci/sandbox use that copy. */
export const withBundledRuntime: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'bundled-runtime',
  setup(build) {
    build.onLoad({ filter: /sandbox\/src\/commands\/runtime-files\.ts$/ }, () => ({
      contents: `export function findRuntime() {
        return { folder: __dirname + '/sandbox', program: __dirname + '/sandbox/bin/cli.cjs' };
      }`,
    }));
  },
};
