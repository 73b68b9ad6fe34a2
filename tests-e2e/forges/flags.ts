import { LABEL } from './site.js';

export const FAST = [
  '--check',
  'grep right answer',
  '--no-verify',
  '--no-delay',
  '--retry-delay',
  '10ms',
];

export const GOAL = ['run', 'fix', '--prompt', 'Make it right', '--pr', ...FAST];
export const BRANCH = 'claude-iterate/fix';
export const FOLLOW = ['pr', 'follow', 'fix', '--once'];
export const WATCH = [
  'issue',
  'watch',
  '--label',
  LABEL,
  '--no-sandbox',
  '--interval',
  '200ms',
  ...FAST,
];
export const ONCE = [...WATCH, '--once'];

export const claim = { complete: true };
export const fixes = { write: { answer: 'right\n' }, claim };
export const adds = { sh: 'echo right > answer; echo more >> more', claim };
export const hangs = { result: null, hang: true };
