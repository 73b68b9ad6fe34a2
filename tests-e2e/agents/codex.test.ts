import { codex } from './codex.js';
import { testConformance } from './conformance.js';

testConformance(codex);
