import * as z from 'zod/mini';
import { configLayerSchema } from './config.js';
import { amount, count, positiveCount, section, timestamp } from './fields.js';
import { MODES } from './settings/values.js';

/** An archive's `.archived.json`. */
export const archiveManifestSchema = z.lazy(() =>
  z.object({
    originalName: z.string(),
    archiveName: z.string(),
    archivedAt: timestamp,
    archivedFrom: z.optional(z.string()),
  }),
);

/**
 * A template's `.template.json`. Its `version` is the template's own, not that of the file format.
 */
export const templateManifestSchema = z.lazy(() =>
  section({
    name: z.string(),
    description: z.string(),
    version: z.string(),
    tags: z.array(z.string()),
    created: timestamp,
    mode: z.enum(MODES),
    maxIterations: positiveCount,
    delay: amount,
    stagnationThreshold: count,
    config: configLayerSchema,
  }),
);

/** An archive's `.archived.json`. */
export type ArchiveManifest = z.infer<typeof archiveManifestSchema>;
/** A template's `.template.json`. */
export type TemplateManifest = z.infer<typeof templateManifestSchema>;
