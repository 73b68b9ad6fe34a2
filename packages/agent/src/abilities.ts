import type { AgentType } from '@ci/schema/internal';
import type { Agent } from './agent.js';
import type { Subject } from './rules.js';

/** How much of a request's `access` an adapter can hold its client to. */
export interface Abilities extends Required<Pick<Agent, 'canBeWrapped' | 'canSandbox'>> {
  /** `rules`: it runs the commands that are allowed. `confined`: it runs any, in a sandbox. */
  commands: 'rules' | 'confined';
  /** Whether commands such as `mkdir` and `rm` need no rule within the project. */
  hasFileCommands: boolean;
  /** Whether a reviewer is unable to change a file. If not, the engine takes back what it changes. */
  isReviewReadOnly: boolean;
  /** What a persona's deny rules can take away. */
  denies: Subject[];
  /** Whether a persona's hooks run. */
  hasHooks: boolean;
  /** What is weaker than the user's rules suggest. It follows the agent's name in a warning. */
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
    // Its own sandbox cannot start for root within ours, which drops root's capabilities.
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

/** Whether `--sandbox` would let an agent run commands that its rules do not. A program's own agent has no type. */
export function gainsBySandbox(type: AgentType = 'claude'): boolean {
  return ABILITIES[type].canSandbox && ABILITIES[type].commands === 'rules';
}
