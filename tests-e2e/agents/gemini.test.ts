import { testConformance } from './conformance.js';
import { gemini } from './gemini.js';

testConformance(gemini);
