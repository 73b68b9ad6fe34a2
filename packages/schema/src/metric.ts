import * as z from 'zod/mini';
import { exact } from './fields.js';

const number = z.number();
const directionSchema = z.enum(['minimize', 'maximize']);

/** A command that prints a number, and where that number is to go. */
export const measureSchema = z.lazy(() =>
  z.object({
    direction: directionSchema,
    command: z.string(),
    /** Stands for the direction and the command, which the journal may have masked. */
    digest: exact,
    target: z.optional(number),
  }),
);

/** How two trees compare. */
const comparisonSchema = z.lazy(() =>
  z.object({
    verdict: z.enum(['gain', 'loss', 'none']),
    before: number,
    after: number,
    /** The 95% interval of `after - before`. A number that never varies has none. */
    interval: z.optional(z.array(number)),
    /** How many pairs of runs these figures are from. */
    pairs: number,
  }),
);

/** What measuring one tree has found. It has a comparison, unless the command failed. */
export const measurementSchema = z.lazy(() =>
  z.object({
    tree: exact,
    comparison: z.optional(comparisonSchema),
    /** How the command failed, and whether it did so on the tree that this one was compared with. */
    failure: z.optional(
      z.object({
        ended: z.string(),
        output: z.string(),
        isOfBest: z.boolean(),
        isOfSetup: z.optional(z.boolean()),
      }),
    ),
    isAtTarget: z.optional(z.boolean()),
  }),
);

export const metricSchema = z.lazy(() =>
  z.object({
    direction: directionSchema,
    first: number,
    best: number,
    tried: number,
    kept: number,
  }),
);

export type Measure = z.infer<typeof measureSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Measurement = z.infer<typeof measurementSchema>;
/** Where a number began and where it stands, with how many tries were made and how many of them were kept. */
export type Metric = z.infer<typeof metricSchema>;
