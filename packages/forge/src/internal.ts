// For the CLI, which is released together with this package. None of it is promised.

export { examineForge } from './connect/examine.js';
export { hasTokenVariable, withTokensHidden } from './connect/token.js';
