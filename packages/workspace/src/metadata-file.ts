import { readJson, withLock } from '@ci/files';
import {
  type Config,
  DEFAULT_CONFIG,
  IterateError,
  isRecord,
  type Metadata,
  refuseIfNewer,
} from '@ci/schema';
import {
  DEFAULT_MAX_ITERATIONS,
  findMetadataProblems,
  WORKSPACE_SETTINGS,
} from '@ci/schema/internal';
import { writeWithConfig } from './config-secrets.js';
import { InvalidMetadataError, WorkspaceNotFoundError } from './errors.js';
import { workspaceFile } from './layout.js';

/** The settings that a new workspace can be given. */
export type WorkspaceOptions = Partial<
  Pick<
    Metadata,
    'maxIterations' | 'delay' | 'stagnationThreshold' | 'mode' | 'notifyUrl' | 'notifyEvents'
  >
>;

interface Place {
  name: string;
  path: string;
}

/** The status and counters of a workspace whose run has been forgotten. */
export const NOT_YET_RUN = {
  status: 'in_progress',
  totalIterations: 0,
  setupIterations: 0,
  executionIterations: 0,
} as const;

/** The metadata that a new workspace would get: `options`, over the config's defaults. */
export function draftMetadata(
  { config }: { config: Config },
  name: string,
  options: WorkspaceOptions,
): Metadata {
  const notifyUrl = options.notifyUrl ?? config.notifyUrl;
  const mode = options.mode ?? WORKSPACE_SETTINGS.mode.default;
  return validated({
    name,
    created: new Date().toISOString(),
    status: 'in_progress',
    mode,
    totalIterations: 0,
    setupIterations: 0,
    executionIterations: 0,
    maxIterations:
      options.maxIterations ?? config.defaultMaxIterations ?? DEFAULT_MAX_ITERATIONS[mode],
    delay: options.delay ?? config.defaultDelay,
    stagnationThreshold: options.stagnationThreshold ?? config.defaultStagnationThreshold,
    ...(notifyUrl === undefined ? {} : { notifyUrl }),
    notifyEvents: options.notifyEvents ?? [...config.notifyEvents],
  });
}

/** Picks the settings that only a workspace has from its metadata, or from a template. */
export function ownSettingsOf(source: WorkspaceOptions): WorkspaceOptions {
  return Object.fromEntries(
    Object.entries(source).filter(([key]) => Object.hasOwn(WORKSPACE_SETTINGS, key)),
  );
}

export function readMetadata({ name, path }: Place): Metadata {
  const file = workspaceFile(path, 'metadata');
  const hint = `Correct ${file}, or move the workspace's folder away and create it again.`;
  let json: unknown;
  try {
    json = readJson(file);
  } catch (cause) {
    if (!(cause instanceof IterateError)) throw cause;
    throw new InvalidMetadataError(cause.message, { hint, cause });
  }
  if (json === undefined) throw new WorkspaceNotFoundError(name);
  refuseIfNewer(json, file);
  if (isRecord(json)) {
    // A file written by hand, or by an early version of the original tool, may lack these.
    json.mode ??= 'loop';
    json.stagnationThreshold ??= DEFAULT_CONFIG.defaultStagnationThreshold;
    json.notifyEvents ??= [...DEFAULT_CONFIG.notifyEvents];
  }
  return validated(json, hint);
}

/** Reads, changes and writes under a lock, so that no concurrent change is lost. */
export function changeMetadata(
  place: Place,
  change: (current: Metadata) => Partial<Metadata>,
): Promise<Metadata> {
  return withLock(workspaceFile(place.path, 'metadataLock'), () => {
    const current = readMetadata(place);
    const metadata = validated({ ...current, ...change(current) });
    writeWithConfig(workspaceFile(place.path, 'metadata'), metadata, metadata.config);
    return metadata;
  });
}

function validated(value: unknown, hint = 'Give a valid value. Nothing was written.'): Metadata {
  const problems = findMetadataProblems(value);
  if (problems.length > 0) throw new InvalidMetadataError(problems.join('; '), { hint });
  return value as Metadata;
}
