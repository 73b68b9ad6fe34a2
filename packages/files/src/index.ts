export { readText } from './read-text.js';
export { createRedactor, type Redact } from './redact.js';
export { writeAtomic } from './write-atomic.js';
