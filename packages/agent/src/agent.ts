import type { Denial, Ending, TokenUsage } from '@ci/schema';
import type { Wrapper } from './process/run-process.js';

/** Anything that can work on a prompt. The engine knows agents by this interface alone. */
export interface Agent {
  /** Whether the agent runs everything inside a request's `wrapper`. If not, it is never given one. */
  readonly canBeWrapped?: boolean;
  /**
   * Whether the agent runs its commands in the sandbox that a request's `access` asks for. If not,
   * the user is warned.
   */
  readonly canSandbox?: boolean;
  /** Called once each time a run starts, before anything is paid for. Throwing refuses the start. */
  checkReady?(needs?: { sandbox: boolean; isUnconfined?: boolean }): Promise<void>;
  /** Throws unless that model can be asked for this effort. Without this method, a run that sets an effort is refused. */
  checkEffort?(effort: string, model: string | undefined): Promise<void>;
  /**
   * Works on the request in a fresh session, and settles once nothing that it started is left
   * running. Throwing ends the run with `error`, unless the signal has aborted.
   */
  run(request: AgentRequest, context: AgentContext): Promise<AgentResult>;
}

/**
 * What an agent is asked to do. The request is plain JSON, so that it can be sent to another
 * machine.
 */
export interface AgentRequest {
  prompt: string;
  cwd: string;
  /** The user's own checkout, if `cwd` is in a private copy of its repository. What they trust there holds here. */
  origin?: string;
  wrapper?: Wrapper;
  /** Variables to add to the agent's own environment. */
  env: Record<string, string>;
  access: ReadAccess | EditAccess;
  /**
   * Set in a sandboxed run. Neither the agent's commands nor its file tools may read these absolute paths. Its
   * commands get no variable that looks secret, except those in `allowEnv`.
   */
  withheld?: { paths: string[]; allowEnv: string[] };
  /** A JSON Schema for the result's `answer`. A review is asked for this way. */
  answerSchema?: Record<string, unknown>;
  model?: string;
  /** How hard the model is to think. It is set only if the agent's `checkEffort` has accepted it. */
  effort?: string;
  budgetUsd?: number;
  /** The engine aborts the signal once this much time has passed. */
  timeoutMs: number;
  /** How long the agent may be silent. The agent enforces this limit itself. */
  idleTimeoutMs: number;
  /** A process with `CLAUDE_ITERATE_MARK_<mark>` in its environment is ended after a crash of the runner. */
  mark: string;
}

/** The access of an agent that may only read, such as a reviewer. */
export interface ReadAccess {
  kind: 'read';
  /** Folders that the agent may read, in addition to `cwd`. */
  folders: string[];
  /** Single files that the agent may read outside those folders. */
  files?: string[];
  /**
   * Whether the agent judges the work in `cwd`. If so, it must run none of that folder's hooks and
   * obey none of its instruction files.
   */
  distrustsProject?: boolean;
}

/** The access of an agent that may change files. */
export interface EditAccess {
  kind: 'edit';
  /** Folders that the agent may edit, in addition to `cwd`. */
  folders: string[];
  /** Single files that the agent may edit outside those folders. */
  files?: string[];
  /** Shell commands that the agent may run as they are written, or with further arguments. */
  commands: string[];
  /** The user's own allow rules. */
  rules: string[];
  /** Files that the agent may not edit. */
  readOnlyFiles: string[];
  skipPermissions: boolean;
  persona?: Persona;
  /**
   * If this is set, the agent may run any command. Commands can write only to `cwd`, the access's
   * `folders` and the folders named here, and can reach only these hosts.
   */
  sandbox?: { folders: string[]; hosts: string[] };
}

/** The rules and hooks of a role. A deny rule beats every allow rule. */
export interface Persona {
  allow: string[];
  deny: string[];
  hooks: Hooks;
  /** The description of the agent's role. The working folder's CLAUDE.md holds the same text. */
  instructions?: string;
}

/** Hook commands, keyed by event name, such as `PreToolUse`. */
export type Hooks = Record<string, { matcher: string; command: string }[]>;

/** The signal and callbacks of a call, which a JSON request cannot carry. */
export interface AgentContext {
  signal: AbortSignal;
  onActivity: (activity: AgentActivity) => void;
  /** Receives the call's spending so far, so that the amount is known even if the runner is killed. */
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
  /**
   * The estimated cost, or null if the call cannot be priced. Under a cost cap, an unpriced call is
   * charged its whole budget.
   */
  costUsd: number | null;
  /** Whether the cost counts only the requests that were seen, because the agent gave no total. */
  isLowerBound?: boolean;
  /** The token counts of each model that the call used. */
  usage?: TokenUsage[];
}

/** How a call ended and what it spent. The result is plain JSON, like the request. */
export interface AgentResult extends Spending {
  ending: Ending;
  /** The agent's final message. */
  text: string;
  denials: Denial[];
  /** The agent's answer to `answerSchema`, not yet validated. */
  answer?: unknown;
}

/** A conversation between the user and an agent, in the terminal. */
export interface Conversation {
  /** Text to add to the system prompt. */
  brief: string;
  /** The first message, sent on the user's behalf. */
  opening: string;
  /** A folder that the agent may read, and a file that it may edit, without asking. */
  folder: string;
  file: string;
  model?: string;
  signal?: AbortSignal;
}
