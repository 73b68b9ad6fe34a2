import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { isWithin, makeFolder, realPath } from '@ci/files';
import { shellJoin } from '@ci/schema';
import { listPackageLinks } from './dependency-folders.js';
import {
  findPython,
  isPythonProject,
  makePythonOverlay,
  type Origin,
  type Python,
} from './python-overlay.js';
import { writePythonRedirect } from './python-redirect.js';
import { relocateText } from './relocate-text.js';

/** These say where the user's or our own state is, and never which code runs. */
const KEPT = /^(HOME|TMPDIR|XDG_\w+|CLAUDE_ITERATE_\w+|CLAUDE_CONFIG_DIR|CODEX_HOME)$/;

/** These folders are not searched: they hold thousands of links, and none leads to a project. */
const SYSTEM_FOLDER = /^(\/usr)?\/s?bin$/;

/** What the user's environment has, beside its variables. */
interface Found {
  isPython: boolean;
  python?: Python;
  /** The links into the checkout, as `npm link` makes them, in the folders of `PATH`, `NODE_PATH` and the like. */
  links: { variable: string; folder: string; path: string }[];
}

/**
 * The user's environment is made for their own checkout. This makes it over for another one, so that a program
 * which runs there finds that checkout's code wherever it would have found the user's.
 */
export class Relocation {
  readonly #origin: Origin;
  #found: Promise<Found> | undefined;

  constructor(origin: Origin) {
    this.#origin = origin;
  }

  /** The variables that have a path into the user's checkout, each with its value for the checkout at `to`. */
  listMoved(to: string): Record<string, string> {
    const moved = this.#variables.map(
      ([name, value]) => [name, this.#relocate(value, to)] as const,
    );
    return Object.fromEntries(moved.filter(([name, value]) => value !== this.#origin.env[name]));
  }

  /** The variables to change for the checkout at `to`. What stands in for the user's tools is written to `toolsDir`. */
  async variablesFor(to: string, toolsDir: string): Promise<Record<string, string>> {
    const { top, env } = this.#origin;
    if (this.#variables.length === 0) return {};
    const changed = this.listMoved(to);
    const prepend = (name: string, folder: string): void => {
      changed[name] = [folder, changed[name] ?? env[name]].filter(Boolean).join(delimiter);
    };
    // A Go workspace that lies elsewhere names the user's modules.
    if (env.GOWORK && env.GOWORK !== 'off') changed.GOWORK ??= '';

    this.#found ??= this.#find();
    const { isPython, python, links } = await this.#found;
    for (const { variable, folder, path } of links)
      writeStandIn(
        join(toolsDir, variable, relative(folder, path)),
        this.#relocate(path, to),
        variable,
      );
    for (const variable of new Set(links.map((it) => it.variable)))
      prepend(variable, join(toolsDir, variable));
    if (!isPython) return changed;
    const redirect = writePythonRedirect(join(toolsDir, 'site'), { from: top, to });
    prepend('PYTHONPATH', dirname(redirect));
    if (!python) return changed;
    const overlay = join(toolsDir, 'python');
    await makePythonOverlay(python, overlay, { top, redirect });
    prepend('PATH', join(overlay, 'bin'));
    return env.VIRTUAL_ENV ? { ...changed, VIRTUAL_ENV: overlay } : changed;
  }

  get #variables(): [string, string][] {
    const { top, env } = this.#origin;
    // In a repository of dotfiles, every path leads into the checkout.
    if (env.HOME && isWithin(realPath(env.HOME), top)) return [];
    return Object.entries(env).flatMap(([name, value]) =>
      value && !KEPT.test(name) ? [[name, value]] : [],
    );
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

  async #find(): Promise<Found> {
    const { top } = this.#origin;
    const isOwn = (path: string): boolean => isWithin(realPath(path), top);
    const links = this.#variables
      .filter(([name]) => name.endsWith('PATH'))
      .flatMap(([variable, value]) =>
        value
          .split(delimiter)
          .filter((it) => isAbsolute(it) && !SYSTEM_FOLDER.test(it) && !isOwn(it))
          .flatMap((folder) =>
            listPackageLinks(folder)
              .filter(isOwn)
              .map((path) => ({ variable, folder, path })),
          ),
      );
    const isPython = isPythonProject(this.#origin);
    return { links, isPython, python: isPython ? await findPython(this.#origin) : undefined };
  }
}

/** A program gets a script, since a shell would pass over a link whose target is missing, and run the user's. */
function writeStandIn(path: string, target: string, variable: string): void {
  makeFolder(dirname(path));
  rmSync(path, { force: true });
  if (variable !== 'PATH') symlinkSync(target, path);
  else writeFileSync(path, `#!/bin/sh\nexec ${shellJoin([target])} "$@"\n`, { mode: 0o755 });
}
