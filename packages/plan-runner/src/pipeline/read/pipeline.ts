import type { Persona as Role } from '@ci/agent/internal';
import type { Mount } from '@ci/sandbox/internal';

/** A pipeline's file, with the manifest's personas and settings merged in. */
export interface Pipeline {
  steps: StepDefinition[];
  runtime: Runtime;
}

export interface Runtime {
  workspaceRoot?: string;
  maxConcurrent?: number;
  timeoutMs?: number;
}

/** One step as the pipeline's file defines it. Paths are relative to the step's folder. */
export interface StepDefinition {
  id: string;
  dependsOn: string[];
  persona?: Persona;
  model?: string;
  timeoutMs?: number;
  exec: { type: 'prompt' | 'command'; source: string };
  mounts: Mount[];
  injections: { step: string; artifact: string; path: string }[];
  /** `file` is the artifact's file name in the store. */
  artifacts: { name: string; path: string; file: string; type?: string }[];
  contract?: Contract;
}

export interface Persona extends Role {
  name: string;
  /**
   * The agent that the persona's adapter names, and that agent's program if it is not the usual
   * one.
   */
  agent?: string;
  binary?: string;
  systemPrompt: string;
  model?: string;
}

export type Contract = (
  | { type: 'test_suite'; command: string }
  | { type: 'json_schema'; schema: unknown; source: string }
) & {
  mustPass: boolean;
  halts: boolean;
  maxRetries?: number;
};
