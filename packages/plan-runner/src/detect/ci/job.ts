import { isRecord } from '@ci/schema';

/** A job that runs on pull requests, in terms that every CI has. */
export interface CiJob {
  file: string;
  steps: CiStep[];
  /** Why none of its steps can be run here. */
  obstacle?: string;
  /** Whether it runs only when certain files have changed. */
  isConditional?: boolean;
}

export interface CiStep {
  script: string;
  /** Relative to the project. */
  folder: string;
  /** The variables that the CI sets for it. One whose value is not known is undefined. */
  env: Record<string, string | undefined>;
  obstacle?: string;
}

/** Why a step is left out, worded to follow "it". */
export const OBSTACLES = {
  publishes: 'publishes or deploys',
  secret: 'needs a secret',
  service: 'needs a service',
  browser: 'needs a browser',
  network: 'needs the network',
  platform: 'is for another platform or toolchain',
  expression: 'has an expression or a variable that only CI can resolve',
  matrix: 'varies with the matrix',
  optional: 'may fail in CI',
  machine: 'sets up the machine',
  rewrites: 'changes files',
  endless: 'does not end by itself',
  benchmark: 'is a benchmark',
  unknown: 'is no build or test command that is known',
  conditional: 'runs only when certain files change',
};

export type Mapping = Record<string, unknown>;

/** The entries of a YAML mapping, or none if the value is something else. */
export function mapOf(value: unknown): Mapping {
  return isRecord(value) ? value : {};
}

/** A YAML list, or a single value as a list of one. */
export function listOf(value: unknown): unknown[] {
  return [value ?? []].flat(10);
}

/** A YAML scalar as text, or '' for anything else. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : '';
}
