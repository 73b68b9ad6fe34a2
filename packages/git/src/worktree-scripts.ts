// Shell scripts for a worktree. Each does in one call what would take several calls of git.

/** Merges the tree $2 with the commit $3, as two children of $1, whatever history lies between. */
export const MERGE = `
  landed=$(git commit-tree --no-gpg-sign -m landed -p "$1" "$3^{tree}")
  own=$(git commit-tree --no-gpg-sign -m own -p "$1" "$2")
  printf '%s\\0' "$landed" "$own"
  git merge-tree --write-tree --name-only -z "$landed" "$own" || [ $? = 1 ]
`;

/** Makes the files match the tree $1, and moves HEAD to the commit $2. */
export const SWITCH = `
  git read-tree --reset -u --no-recurse-submodules "$1"
  git update-ref --no-deref HEAD "$2"
`;

/**
 * Makes the files match the tree $1. Git leaves an unchanged file alone even if its attributes have
 * changed, so every file is rewritten when a `.gitattributes` differs.
 */
const WRITE_FILES = `
  git diff-index --cached --quiet "$1" -- ':(glob)**/.gitattributes' && again= || again=1
  git read-tree --reset -u --no-recurse-submodules "$1"
  [ -z "$again" ] || { rm "$GIT_DIR/index"; git read-tree --reset -u --no-recurse-submodules "$1"; }
`;

/**
 * Checks out the tree $1 as a new commit with the parent $2, and prints the commit. Its message is
 * $3, or else that of $2.
 */
export const CHECK_OUT = `
  message=\${3:-$(git log -1 --no-show-signature --format=%B "$2")}
  commit=$(printf '%s\\n' "$message" | git commit-tree --no-gpg-sign -p "$2" "$1")
  ${WRITE_FILES}
  git update-ref --no-deref HEAD "$commit"
  echo "$commit"
`;

/** Checks out the commit $1. */
export const RESET = `
  ${WRITE_FILES}
  git update-ref --no-deref HEAD "$1"
  `;

/** Makes a commit of the tree $1 the HEAD, so that git does not prune that tree. */
export const PIN = `git update-ref --no-deref HEAD "$(git commit-tree --no-gpg-sign -m pin "$1")"`;

/** Removes the paths on stdin, including any read-only folders within them. */
export const REMOVE = `xargs -0 sh -c 'rm -rf -- "$@" 2>/dev/null || { chmod -R u+rwX -- "$@" 2>/dev/null; rm -rf -- "$@"; }' sh`;

/** Restores the paths on stdin from the tree $1, in the index and on disk. $2 is a scratch file. */
export const RESTORE = `
  cat > "$2"
  git update-index -z --add --remove --stdin < "$2"
  git --literal-pathspecs restore --source "$1" --staged --worktree --pathspec-from-file "$2" --pathspec-file-nul
`;

/** Prints the tree $1 with the paths on stdin updated from the files on disk. $2 is a scratch index. */
export const TREE_WITH = `
  export GIT_INDEX_FILE="$2"
  rm -f "$2.lock"
  git read-tree "$1"
  git update-index -z --stdin
  git write-tree
`;

/**
 * Prints the last commit that $2 shares with the HEAD of the repository that $1 names, or else with $3, or else
 * its first commit. Prints nothing if HEAD was moved only by commits, amended ones too, since those take
 * no file back.
 */
export const FIND_FORK = `
  moves=$(git "$1" log --walk-reflogs --no-show-signature --format=%gs HEAD 2>/dev/null) || true
  fork=$(git "$1" merge-base HEAD "$2") || { git merge-base "$3" "$2" || git rev-list -1 --max-parents=0 "$2"; exit; }
  if printf '%s\\n' "$moves" | grep -qv '^commit'; then echo "$fork"; fi
`;
