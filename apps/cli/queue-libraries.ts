import { realpathSync } from 'node:fs';
import type { Options } from 'tsup';

const folderOf = (name: string): string =>
  realpathSync(`../../packages/worker/node_modules/${name}`);

/** These are large, and only work on workers needs them. In files of their own, no other command waits for them. */
export const queueLibraries = {
  bullmq: `${folderOf('bullmq')}/dist/esm/index.js`,
  ioredis: `${folderOf('ioredis')}/built/index.js`,
};

/** Has the bundles load those files. */
export const withQueueLibraries: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'queue-libraries',
  setup(build) {
    build.onResolve({ filter: /^(bullmq|ioredis)$/ }, ({ path }) => ({
      path: `./${path}.cjs`,
      external: true,
    }));
    // BullMQ asks for the first two only when it is told to use them, and can do without the third.
    build.onResolve({ filter: /^(pg|@valkey\/valkey-glide|msgpackr-extract)$/ }, () => ({
      external: true,
    }));
  },
};
