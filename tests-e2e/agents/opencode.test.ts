import { testConformance } from './conformance.js';
import { opencode } from './opencode.js';

testConformance(opencode);
