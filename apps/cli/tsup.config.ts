import { cpSync } from 'node:fs';
import { defineConfig, type Options } from 'tsup';
import { writeLicences } from '../../tsup.licences.js';
import page from '../../tsup.page.js';
import { withLazySpawn } from './lazy-spawn.js';
import { copyParsers, withBundledParsers } from './parsers.js';
import { queueLibraries, withQueueLibraries } from './queue-libraries.js';
import { sandboxRuntime, withBundledRuntime } from './sandbox-runtime.js';

import { tokenRules, withLazyTokenRules } from './token-rules.js';

// Everything is bundled: the `@ci` scope is not ours on npm, so installing the CLI must never
// ask a registry for it. CommonJS starts fastest, and a dynamic import still runs only when met.
const cli: Options = {
  entry: {
    'claude-iterate': 'src/launch.ts',
    main: 'src/main.ts',
    quick: 'src/quick.ts',
    supervisor: 'src/supervisor.ts',
    watchdog: 'src/watchdog.ts',
    ...queueLibraries,
    ...tokenRules,
  },
  format: 'cjs',
  target: 'node20',
  tsconfig: '../../tsconfig.json',
  noExternal: [/./],
  loader: { '.md': 'text' },
  minifyWhitespace: true,
  // tsup's own plugin for `node:` would resolve those imports before ours can.
  removeNodeProtocol: false,
  clean: ['!page.*', '!sandbox/**'],
  // The bundled node-pty looks for its binaries beside the bundle.
  async onSuccess() {
    copyParsers();
    cpSync('../../packages/recovery/node_modules/node-pty/prebuilds', 'dist/prebuilds', {
      recursive: true,
      filter: (path) => !path.includes('prebuilds/win32'),
    });
  },
  plugins: [
    {
      // One character beyond ASCII, as in a regular expression, makes V8 hold the source at two bytes each.
      name: 'ascii',
      renderChunk: (code) => ({
        code: code.replace(
          /[\u0080-\uffff]/g,
          (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`,
        ),
      }),
    },
  ],
  esbuildPlugins: [
    writeLicences('dist/licences.txt'),
    withBundledParsers,
    withBundledRuntime,
    withLazySpawn,
    withLazyTokenRules,
    withQueueLibraries,
  ],
  esbuildOptions(options) {
    // The `main` build of jsonc-parser loads its parts in a way that cannot be bundled.
    options.mainFields = ['module', 'main'];
    options.lineLimit = 200;
    // CommonJS has no `import.meta`. Bundled code only hands it to `createRequire`, which takes a path too.
    options.define = { 'import.meta.url': '__dirname', 'import.meta.dirname': '__dirname' };
  },
};

export default defineConfig([cli, page, sandboxRuntime]);
