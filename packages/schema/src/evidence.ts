import * as z from 'zod/mini';
import { concernSchema } from './attempt.js';
import { exact } from './fields.js';

const text = z.string();

const mutantSchema = z.lazy(() =>
  z.object({ path: text, line: z.number(), change: text, killed: z.boolean() }),
);

export const evidenceSchema = z.lazy(() =>
  z.object({
    /** The checks that fail without the work. Where tests and code share a file, those that killed its mutants. */
    seenBy: z.array(text),
    /**
     * Why the checks are not enough. They pass without the work (`unseen`); only tests, documents or manifests
     * changed (`no-code`); tests and code share a file (`inline-tests`); the tests pass without the work, and
     * only a linter does not (`only-linters`); or a check failed in a way
     * that says nothing of the work (`inconclusive`).
     */
    doubt: z.optional(
      z.enum(['unseen', 'no-code', 'inline-tests', 'only-linters', 'inconclusive']),
    ),
    hasChangedTests: z.boolean(),
    /** Whether `seenBy` is a measure, whose number is worse without the work. */
    isMeasured: z.optional(z.boolean()),
    mutants: z.array(mutantSchema),
    /** The concerns that running the checks has raised. */
    concerns: z.array(concernSchema),
  }),
);

export const levelSchema = z.lazy(() => z.enum(['tested', 'reviewed', 'none']));

export const stepEvidenceSchema = z.lazy(() =>
  z.object({ step: exact, level: levelSchema, mutants: z.array(mutantSchema) }),
);

/** One small fault in a changed line, and whether a check noticed it. */
export type Mutant = z.infer<typeof mutantSchema>;
/** What the checks say of some work, when they are run without it and on its mutants. */
export type Evidence = z.infer<typeof evidenceSchema>;
/** What has seen a step's work: a check that fails without it, or else a reviewer, or nothing. */
export type EvidenceLevel = z.infer<typeof levelSchema>;
/** What has seen one step's work. */
export type StepEvidence = z.infer<typeof stepEvidenceSchema>;
