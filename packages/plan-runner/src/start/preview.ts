import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openRepository } from '@ci/sandbox/internal';
import { IterateError } from '@ci/schema/internal';
import { allBreaches } from '@ci/status/internal';
import picomatch from 'picomatch';
import type { Job } from '../engine/job.js';
import { uncommittedWarnings } from '../sites/uncommitted.js';
import type { Start, StartRequest } from './resolve-start.js';

/** A step as a start would find it. */
export interface PreviewStep {
  id: string;
  title: string;
  dependsOn: string[];
  checks: string[];
}

/** What a run would do. */
export interface Preview<Step = PreviewStep> {
  steps: Step[];
  protect: string[];
  verify: boolean;
  /** Null when it would work in place. */
  branch: string | null;
  setup: string | null;
  warnings: string[];
}

export interface PreviewRequest extends StartRequest {
  /** For git. Without it, the repository is not looked at. */
  env?: NodeJS.ProcessEnv;
}

/** What every kind of dry run says. */
export async function previewStart(
  { project, options, env }: PreviewRequest,
  { settings, run, warnings }: Start,
  files: Pick<Job, 'source' | 'ownFiles'>,
): Promise<Omit<Preview, 'steps'>> {
  const { protect, verify, branch = null, setup } = settings;
  const altered = (run && !options?.acceptChanges ? allBreaches(run) : []).map(
    ({ name }) =>
      `${name} changed while an agent was running. Unless it has been put back, the run needs --accept-changes.`,
  );
  const unmatched = protect
    .filter(
      (pattern) =>
        ![pattern, picomatch.scan(pattern).base].some((it) => existsSync(join(project.root, it))),
    )
    .map((pattern) => `--protect '${pattern}' matches no file`);
  const ofRepository =
    branch && env
      ? await openRepository(project.root, env)
          .then((repository) => uncommittedWarnings(repository, { project, ...files }))
          .catch((error: unknown) => {
            if (error instanceof IterateError) return [`${error.message}. ${error.hint}`];
            throw error;
          })
      : [];
  return {
    protect,
    verify,
    branch,
    setup: setup || null,
    warnings: [...warnings, ...altered, ...unmatched, ...ofRepository],
  };
}
