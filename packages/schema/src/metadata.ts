import * as z from 'zod/mini';
import {
  amount,
  configLayerSchema,
  count,
  notifyEvents,
  notifyUrl,
  positiveCount,
  section,
} from './config.js';

export const MODES = ['loop', 'iterative'] as const;
export const STATUSES = ['in_progress', 'completed', 'error'] as const;

export type Mode = (typeof MODES)[number];

export const timestamp = z
  .string()
  .check(z.refine((text) => !Number.isNaN(Date.parse(text)), 'expected an ISO 8601 time'));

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
  notifyUrl: z.optional(notifyUrl),
  notifyEvents,
  config: z.optional(configLayerSchema),
  /** What `verify` last found. */
  verification: z.optional(
    section({
      verificationAttempts: count,
      lastVerificationStatus: z.string(),
      lastVerificationTime: timestamp,
    }),
  ),
});

export type Metadata = z.infer<typeof metadataSchema>;
