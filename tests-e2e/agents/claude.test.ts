import { claude } from './claude.js';
import { testConformance } from './conformance.js';

testConformance(claude);
