// For the CLI, which is released together with this package. None of it is promised.

export { withTokensHidden } from './connect/token.js';
