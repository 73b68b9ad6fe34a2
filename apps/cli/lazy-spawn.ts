import type { Options } from 'tsup';

const NAMESPACE = 'lazy-spawn';

/**
 * Commander and dotenv load node:child_process at once, for features that this CLI does not use. That module
 * takes a tenth of Node's own start-up, so it is loaded on first use.
 */
export const withLazySpawn: NonNullable<Options['esbuildPlugins']>[number] = {
  name: NAMESPACE,
  setup(build) {
    build.onResolve({ filter: /^(node:)?child_process$/ }, ({ importer, path }) =>
      /\/node_modules\/(commander|dotenv)\//.test(importer)
        ? { path, namespace: NAMESPACE }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: NAMESPACE }, () => ({
      contents: "exports.spawn = (...args) => require('child_process').spawn(...args);",
    }));
  },
};
