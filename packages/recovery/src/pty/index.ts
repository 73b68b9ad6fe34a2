export { type PtyOptions, type PtyTerminal, ptyTerminal } from './pty-terminal.js';
