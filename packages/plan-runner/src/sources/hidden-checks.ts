import { type Config, IterateError, plural, type RunOptions, type Source } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { type Project, readSettings } from '@ci/workspace';
import { hiddenCheckLabel, readHiddenChecks } from '@ci/workspace/internal';

interface HiddenChecksRequest {
  project: Project;
  name: string;
  path: string;
  kind: Source['kind'];
  exists: boolean;
  options: RunOptions;
  /** The config, with the options merged in. */
  config: Config;
  run?: RunState;
}

/** The hidden checks of a start: those given now, or else those that the workspace was given, or else the config's. */
export function resolveHiddenChecks(request: HiddenChecksRequest): {
  byLabel: Record<string, string>;
  warnings: string[];
} {
  const { project, name, path, exists, options, config, run } = request;
  if (request.kind === 'pipeline') return { byLabel: {}, warnings: [] };
  const stored = exists ? readHiddenChecks(project, path) : undefined;
  const given = options.hiddenChecks ?? (stored?.wereGiven ? stored.commands : undefined);
  const commands = [...new Set(given ?? config.hiddenChecks)];
  const had = run?.start?.hiddenChecks ?? 0;
  if (had > 0 && !given && !stored && commands.length === 0) {
    throw new IterateError(
      'NO_HIDDEN_CHECKS',
      `Workspace '${name}' has ${plural(had, 'hidden check')}, kept outside the project, and not found here`,
      { hint: 'Give them again with --hidden-check, or drop them with --no-hidden-check.' },
    );
  }

  const { source, file } =
    (!given &&
      commands.length > 0 &&
      readSettings(project, exists ? { name, path } : 'project').find(
        ({ key }) => key === 'hiddenChecks',
      )) ||
    {};
  return {
    byLabel: Object.fromEntries(commands.map((it, index) => [hiddenCheckLabel(index), it])),
    warnings:
      file && source !== 'user'
        ? [`The agent can read the hiddenChecks in ${file}. Give them with --hidden-check instead.`]
        : [],
  };
}
