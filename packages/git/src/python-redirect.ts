import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from '@ci/files';
import type { Move } from './relocate-text.js';

/** The text of `sitecustomize.py`. Python runs it at startup, after editable installs have added their paths. */
const REDIRECT = `
import os, sys
from importlib import machinery, util

# Python itself may be installed within the checkout.
homes = tuple(it + "/" for it in (sys.prefix, sys.base_prefix) if it.startswith(FROM + "/"))

def move(path):
    is_installed = "/site-packages" in path or path.startswith(homes)
    return TO + path[len(FROM):] if (path + "/").startswith(FROM + "/") and not is_installed else None

class Redirect:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1:]:
            spec = hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
            if spec:
                moved = spec.has_location and move(spec.origin if path else os.path.realpath(spec.origin))
                return util.spec_from_file_location(name, moved) if moved else spec

sys.path[:] = [it and move(os.path.realpath(it)) or it for it in sys.path]
sys.meta_path.insert(0, Redirect)

if __name__ == "sitecustomize":
    others = [it for it in sys.path if it != os.path.dirname(__file__)]
    shadowed = machinery.PathFinder.find_spec(__name__, others)
    if shadowed:
        shadowed.loader.exec_module(util.module_from_spec(shadowed))
`;

/**
 * Writes a module that makes any Python import from another checkout what it would import from the user's. It
 * takes effect if `folder` is on `PYTHONPATH`. Returns its path.
 */
export function writePythonRedirect(folder: string, { from, to }: Move): string {
  const file = join(folder, 'sitecustomize.py');
  makeFolder(folder);
  writeFileSync(file, `FROM, TO = ${JSON.stringify([from, to])}\n${REDIRECT}`);
  return file;
}
