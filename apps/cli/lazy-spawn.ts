import type { Options } from 'tsup';

const NAMESPACE = 'lazy-spawn';

/**
 * Commander loads node:child_process at once, for subcommands that are programs of their own. This
 * CLI has none, and that module takes a tenth of Node's own start-up, so it is loaded on first use.
 */
export const withLazySpawn: NonNullable<Options['esbuildPlugins']>[number] = {
  name: NAMESPACE,
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ importer, path }) =>
      importer.includes('/node_modules/commander/') ? { path, namespace: NAMESPACE } : undefined,
    );
    build.onLoad({ filter: /./, namespace: NAMESPACE }, () => ({
      contents: "exports.spawn = (...args) => require('child_process').spawn(...args);",
    }));
  },
};
