import type { AgentType } from '@ci/schema/internal';
import type { Agent } from './agent.js';
import type { Subject } from './rules.js';

/** Which parts of a request's `access` an adapter can enforce on its client. */
export interface Abilities extends Required<Pick<Agent, 'canBeWrapped' | 'canSandbox'>> {
  /**
   * With `rules`, the client runs only allowed commands. With `confined`, it runs any command in a
   * sandbox.
   */
  commands: 'rules' | 'confined';
  /** Whether commands such as `mkdir` and `rm` need no rule within the project. */
  hasFileCommands: boolean;
  /**
   * Whether a reviewer is unable to change a file. If not, the engine reverts the reviewer's
   * changes.
   */
  isReviewReadOnly: boolean;
  /** What a persona's deny rules can take away. */
  denies: Subject[];
  /** Whether a persona's hooks run. */
  hasHooks: boolean;
  /**
   * Where enforcement is weaker than the user's rules suggest. A warning prints this after the
   * agent's name.
   */
  caveat?: string;
}

export const ABILITIES: Record<AgentType, Abilities> = {
  claude: {
    canBeWrapped: true,
    canSandbox: true,
    commands: 'rules',
    hasFileCommands: true,
    isReviewReadOnly: true,
    denies: ['commands', 'edits', 'reads'],
    hasHooks: true,
  },
  codex: {
    // Under root, Codex's own sandbox cannot start inside ours, which drops root's capabilities.
    canBeWrapped: process.getuid?.() !== 0,
    canSandbox: true,
    commands: 'confined',
    hasFileCommands: true,
    isReviewReadOnly: true,
    denies: [],
    hasHooks: false,
    caveat:
      'has no list of allowed commands. It may run any, in its own sandbox: they can write only to the project and a temp folder, and reach no host. To let them reach one, give --sandbox and --allow-host.',
  },
  opencode: {
    canBeWrapped: true,
    canSandbox: false,
    commands: 'rules',
    hasFileCommands: false,
    isReviewReadOnly: true,
    denies: ['commands', 'edits'],
    hasHooks: false,
  },
  acp: {
    canBeWrapped: true,
    canSandbox: false,
    commands: 'rules',
    hasFileCommands: false,
    isReviewReadOnly: false,
    denies: ['commands', 'edits'],
    hasHooks: false,
    caveat:
      'is held to your rules only where it asks for permission. Its own settings decide what it does without asking.',
  },
};

/**
 * Whether `--sandbox` would let an agent run commands that its rules do not allow. An agent that a
 * library user supplies has no type, and is treated like Claude Code.
 */
export function gainsBySandbox(type: AgentType = 'claude'): boolean {
  return ABILITIES[type].canSandbox && ABILITIES[type].commands === 'rules';
}
