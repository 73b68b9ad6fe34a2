export { type BridgeOptions, bridgeTerminal } from './bridge-terminal.js';
