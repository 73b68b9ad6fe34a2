import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPossible } from './credentials.js';

const MANIFESTS = ['package.json', 'package-lock.json', 'pnpm-lock.yaml', 'yarn.lock'];
const NAMES_TSX = /[" ]tsx |"tsx": "[^>]|^ *"?tsx@/m;

const PRELOAD = String.raw`const { Server } = require('node:net');
const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  if (!/\/tsx-\w+\/\d+\.pipe$/.test(String(args[0]))) return listen.apply(this, args);
  process.nextTick(args.at(-1));
  return this;
};
`;

/**
 * The sandbox has no Unix sockets, since those lead to Docker and to the ssh agent. tsx does not start unless it can
 * listen on one, though it needs that only to watch files. So in a project that uses tsx, that one call does nothing.
 */
export function preloadForTsx(
  root: string,
  folder: string,
  env: NodeJS.ProcessEnv,
): Record<string, string> {
  if (!MANIFESTS.some((it) => NAMES_TSX.test(readIfPossible(join(root, it))))) return {};
  const path = join(folder, 'tsx-preload.cjs');
  writeFileSync(path, PRELOAD);
  return { NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(path)}`.trim() };
}
