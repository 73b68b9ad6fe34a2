// Publishes each package whose version the registry does not have yet. Arguments go to pnpm.
import { pnpm } from './pnpm.js';

pnpm(['--recursive', 'publish', '--no-git-checks', ...process.argv.slice(2)]);
