/**
 * Runs a repository's pre-commit and commit-msg hooks in a clean checkout, as if its files were
 * about to be committed. The hooks come from the user's own checkout, so an agent cannot edit them.
 * They get a scratch git folder, because hooks stage and stash files while a sandbox keeps the real
 * git folder read-only.
 */
export const COMMIT_HOOKS = `
  set -e
  hooks=$(git -C "$CLAUDE_ITERATE_PROJECT" rev-parse --path-format=absolute --git-path hooks)
  config=$(git -C "$CLAUDE_ITERATE_PROJECT" rev-parse --path-format=absolute --git-path config)
  common=$(git rev-parse --path-format=absolute --git-common-dir)
  tree=$(git rev-parse 'HEAD^{tree}')
  cd "$(git rev-parse --show-toplevel)"
  scratch=$(mktemp -d "\${TMPDIR:-/tmp}/hooks.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  git init --quiet --template= --object-format="$(git rev-parse --show-object-format)" "$scratch"
  export GIT_DIR="$scratch/.git" GIT_WORK_TREE="$PWD"
  echo "$common/objects" > "$GIT_DIR/objects/info/alternates"
  for shared in shallow git-crypt; do [ ! -e "$common/$shared" ] || ln -s "$common/$shared" "$GIT_DIR"; done
  git config include.path "$config"
  git symbolic-ref HEAD "refs/heads/$CLAUDE_ITERATE_BRANCH"
  git -c core.hooksPath=/dev/null update-ref HEAD "$CLAUDE_ITERATE_PARENT"
  git -c core.hooksPath=/dev/null read-tree "$tree"
  git -c core.hooksPath=/dev/null update-index -q --refresh || true
  printf %s "$CLAUDE_ITERATE_MESSAGE" > "$GIT_DIR/COMMIT_EDITMSG"
  git -c core.hooksPath="$hooks" hook run --ignore-missing pre-commit
  git -c core.hooksPath="$hooks" hook run --ignore-missing commit-msg -- "$GIT_DIR/COMMIT_EDITMSG"
`;
