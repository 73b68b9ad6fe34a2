import { realpathSync } from 'node:fs';
import type { Options } from 'tsup';

const NAME = '@secretlint/secretlint-rule-preset-recommend';
const NAMESPACE = 'token-rules';

/** Most commands print nothing that could be a token. In a file of their own, the rules cost those commands nothing. */
export const tokenRules = {
  [NAMESPACE]: `${realpathSync(`../../packages/files/node_modules/${NAME}`)}/module/index.js`,
};

/** Has the bundles load that file on first use. */
export const withLazyTokenRules: NonNullable<Options['esbuildPlugins']>[number] = {
  name: NAMESPACE,
  setup(build) {
    build.onResolve({ filter: new RegExp(`^${NAME}$`) }, ({ path }) => ({
      path,
      namespace: NAMESPACE,
    }));
    build.onResolve({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      path,
      external: true,
    }));
    build.onLoad({ filter: /./, namespace: NAMESPACE }, () => ({
      contents: `module.exports = { get rules() { return require('./${NAMESPACE}.cjs').rules; } };`,
    }));
  },
};
