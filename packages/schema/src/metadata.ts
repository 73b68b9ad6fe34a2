import * as z from 'zod/mini';
import { configLayerSchema } from './config.js';
import { amount, count, positiveCount, section, timestamp } from './fields.js';
import { findProblems, isRecord } from './problems.js';
import { httpUrl, MODES, notifyEvents } from './settings/values.js';

export const STATUSES = ['in_progress', 'completed', 'error'] as const;

/** Whether an iteration does one item, or as many as it can. */
export type Mode = (typeof MODES)[number];

/** A workspace's `.metadata.json`. */
export const metadataSchema = z.object({
  name: z.string().check(z.minLength(1)),
  created: timestamp,
  lastRun: z.optional(timestamp),
  status: z.enum(STATUSES),
  mode: z.enum(MODES),
  totalIterations: count,
  setupIterations: count,
  executionIterations: count,
  maxIterations: positiveCount,
  delay: amount,
  stagnationThreshold: count,
  notifyUrl: z.optional(httpUrl),
  notifyEvents,
  config: z.optional(configLayerSchema),
  /** What `verify` last found. */
  verification: z.optional(
    section({
      lastVerificationStatus: z.string(),
      lastVerificationTime: timestamp,
    }),
  ),
});

/** A workspace's settings, status and counters. */
export type Metadata = z.infer<typeof metadataSchema>;

/**
 * Like `findProblems`, but of a valid config it visits only the keys that are set. Visiting all the
 * others would take a sixth of the time of `list`.
 */
export function findMetadataProblems(value: unknown): string[] {
  const settings: Record<string, z.ZodMiniType> = configLayerSchema.shape;
  const isValid =
    isRecord(value) &&
    isRecord(value.config) &&
    z.validate(metadataSchema, { ...value, config: undefined }) &&
    Object.entries(value.config).every(
      ([key, it]) => Object.hasOwn(settings, key) && z.validate(settings[key] as z.ZodMiniType, it),
    );
  return isValid ? [] : findProblems(metadataSchema, value);
}
