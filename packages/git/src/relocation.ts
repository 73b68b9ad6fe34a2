import { writeFileSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { isWithin, makeFolder, realPath, statIfPresent } from '@ci/files';
import { readFolder } from '@ci/files/internal';
import { shellJoin } from '@ci/schema';
import { findPython, makePythonOverlay, type Python } from './python-overlay.js';
import { relocateText } from './relocate-text.js';

/** These say where the user's or our own state is, and never which code runs. */
const KEPT = /^(HOME|TMPDIR|XDG_\w+|CLAUDE_ITERATE_\w+|CLAUDE_CONFIG_DIR|CODEX_HOME)$/;

/** The system's own folders hold no link to a project, and thousands of others. */
const SYSTEM_FOLDER = /^(\/usr)?\/s?bin$/;

interface Origin {
  /** The real path of the user's checkout. */
  top: string;
  /** The project's folder. */
  root: string;
  env: NodeJS.ProcessEnv;
}

/**
 * The user's environment is made for their own checkout. This makes it over for another one, so that a program
 * which runs there finds that checkout's code wherever it would have found the user's.
 */
export class Relocation {
  readonly #origin: Origin;
  #found: Promise<{ python?: Python; programs: string[] }> | undefined;

  constructor(origin: Origin) {
    this.#origin = origin;
  }

  /** The variables to change for the checkout at `to`. Programs that stand in for the user's are written to `toolsDir`. */
  async variablesFor(to: string, toolsDir: string): Promise<Record<string, string>> {
    const { top, env } = this.#origin;
    // In a repository of dotfiles, every path leads into the checkout.
    if (env.HOME && isWithin(realPath(env.HOME), top)) return {};
    const changed: Record<string, string> = {};
    for (const [name, value = ''] of Object.entries(env)) {
      const moved = KEPT.test(name) ? value : this.#relocate(value, to);
      if (moved !== value) changed[name] = moved;
    }
    // A Go workspace that lies elsewhere names the user's modules.
    if (env.GOWORK && env.GOWORK !== 'off') changed.GOWORK ??= '';

    this.#found ??= findPython(this.#origin).then((python) => ({
      python,
      programs: this.#findLinkedPrograms(),
    }));
    const { python, programs } = await this.#found;
    const [overlay, bin] = [join(toolsDir, 'python'), join(toolsDir, 'bin')];
    if (python) await makePythonOverlay(python, overlay, { from: top, to });
    if (python && env.VIRTUAL_ENV) changed.VIRTUAL_ENV = overlay;
    for (const program of programs) {
      // A link would not do: if its target were missing, a shell would go on to the user's program.
      const script = `#!/bin/sh\nexec ${shellJoin([this.#relocate(program, to)])} "$@"\n`;
      makeFolder(bin);
      writeFileSync(join(bin, basename(program)), script, { mode: 0o755 });
    }
    const first = [python && join(overlay, 'bin'), programs.length > 0 && bin].filter(Boolean);
    if (first.length > 0) changed.PATH = [...first, changed.PATH ?? env.PATH].join(delimiter);
    return changed;
  }

  #relocate(value: string, to: string): string {
    const { top } = this.#origin;
    // A path may lead into the checkout through a link. Or it may only pass through, as to a toolchain.
    const resolved = value.split(delimiter).map((part) => {
      const real = isAbsolute(part) && part.length < 1024 ? realPath(part) : part;
      return isWithin(real, top) || isWithin(part, top) ? real : part;
    });
    return relocateText(resolved.join(delimiter), { from: top, to });
  }

  /** The programs on PATH that are links into the user's checkout, as `npm link` makes them. */
  #findLinkedPrograms(): string[] {
    const { top, env } = this.#origin;
    return (env.PATH?.split(delimiter) ?? [])
      .filter((it) => isAbsolute(it) && !SYSTEM_FOLDER.test(it) && !isWithin(realPath(it), top))
      .flatMap((folder) =>
        readFolder(folder).flatMap((it) => (it.isSymbolicLink() ? join(folder, it.name) : [])),
      )
      .filter((path) => isWithin(realPath(path), top) && statIfPresent(path)?.isFile());
  }
}
