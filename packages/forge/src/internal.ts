// For the CLI, which is released together with this package. None of it is promised.

export { hasTokenVariable, withTokensHidden } from './connect/token.js';
