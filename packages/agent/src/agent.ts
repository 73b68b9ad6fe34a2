import type { Denial, Ending, TokenUsage } from '@ci/schema';
import type { Wrapper } from './process/run-process.js';

/** Anything that can work on a prompt. The engine knows agents by this interface alone. */
export interface Agent {
  /** Whether it runs all that it does within a request's `wrapper`. If not, it is never given one. */
  readonly canBeWrapped?: boolean;
  /** Whether it runs its commands in the sandbox that a request's `access` asks for. If not, the user is warned. */
  readonly canSandbox?: boolean;
  /** Is called once at each start, before anything is paid for. Throwing refuses the start. */
  checkReady?(needs?: { sandbox: boolean; isUnconfined?: boolean }): Promise<void>;
  /** Starts afresh, and settles once nothing that it started is left running. Throwing ends the run with `error`, unless the signal has aborted. */
  run(request: AgentRequest, context: AgentContext): Promise<AgentResult>;
}

/** Plain JSON, so that it could be sent to another machine. */
export interface AgentRequest {
  prompt: string;
  cwd: string;
  wrapper?: Wrapper;
  /** Added to the agent's own environment. */
  env: Record<string, string>;
  access: ReadAccess | EditAccess;
  /** A JSON Schema for the result's `answer`. A review is asked for this way. */
  answerSchema?: Record<string, unknown>;
  model?: string;
  budgetUsd?: number;
  /** The engine aborts the signal once this has passed. */
  timeoutMs: number;
  /** How long it may be silent. The agent itself sees to that. */
  idleTimeoutMs: number;
  /** A process with `CLAUDE_ITERATE_MARK_<mark>` in its environment is ended after a crash of the runner. */
  mark: string;
}

/** For a reviewer. */
export interface ReadAccess {
  kind: 'read';
  /** Beyond `cwd`. */
  folders: string[];
  /** Single files beyond those. */
  files?: string[];
  /** Whether it judges work in `cwd`, and so must run none of that folder's hooks and obey none of its instruction files. */
  distrustsProject?: boolean;
}

/** For an agent that works. */
export interface EditAccess {
  kind: 'edit';
  /** Beyond `cwd`. */
  folders: string[];
  /** Single files beyond those. */
  files?: string[];
  /** Shell commands that it may run as they are written, or with further arguments. */
  commands: string[];
  /** The user's own allow rules. */
  rules: string[];
  /** Files that it may not edit. */
  readOnlyFiles: string[];
  skipPermissions: boolean;
  persona?: Persona;
  /** If given, it may run any command. Commands can write only to `cwd`, `folders` and these, and reach only these hosts. */
  sandbox?: { folders: string[]; hosts: string[] };
}

/** The rules and hooks of a role. A deny rule beats every allow rule. */
export interface Persona {
  allow: string[];
  deny: string[];
  hooks: Hooks;
  /** Who the agent is to be. The working folder's CLAUDE.md says the same. */
  instructions?: string;
}

/** By event, such as `PreToolUse`. */
export type Hooks = Record<string, { matcher: string; command: string }[]>;

/** What a request cannot carry as JSON. */
export interface AgentContext {
  signal: AbortSignal;
  onActivity: (activity: AgentActivity) => void;
  /** Takes what the call has spent so far, so that this is known even if the runner is killed. */
  onSpending?: (spending: Spending) => void;
  /** Whether the agent has written its status file. Once it has, its background work is not waited for. */
  hasClaimed?: () => boolean;
}

/** Something that an agent has just said or done. */
export interface AgentActivity {
  /** A notice is something that the user should be told once. */
  kind: 'text' | 'tool' | 'notice';
  text: string;
}

/** What one call has spent. */
export interface Spending {
  /** An estimate. Null if the call cannot be priced, and under a cost cap it is then charged all of its budget. */
  costUsd: number | null;
  /** Whether the cost counts only the requests that were seen, because the agent gave no total. */
  isLowerBound?: boolean;
  /** The tokens of each model that it used. */
  usage?: TokenUsage[];
}

/** Plain JSON, like the request. */
export interface AgentResult extends Spending {
  ending: Ending;
  /** Its closing words. */
  text: string;
  denials: Denial[];
  /** Its answer to `answerSchema`, not yet validated. */
  answer?: unknown;
}

/** A conversation between the user and an agent, in the terminal. */
export interface Conversation {
  /** Added to the system prompt. */
  brief: string;
  /** The first message, sent on the user's behalf. */
  opening: string;
  /** A folder that it may read, and a file that it may edit, without asking. */
  folder: string;
  file: string;
  model?: string;
  signal?: AbortSignal;
}
