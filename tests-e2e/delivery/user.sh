#!/bin/sh
# The last shared check. At the end of its run number $1, the user takes the work of step 1 away.
[ -n "$CLAUDE_ITERATE_PROJECT" ] || exit 0
echo >> "$HOME/check-runs"
[ "$(wc -l < "$HOME/check-runs" | tr -d ' ')" = "$1" ] || exit 0

cd "$CLAUDE_ITERATE_PROJECT"
git() { command git -c user.name=user -c user.email=user@localhost "$@"; }
if git rev-parse --verify --quiet claude-iterate/plan; then
  git clone --branch claude-iterate/plan "$(git rev-parse --show-toplevel)" "$HOME/clone"
  cd "$HOME/clone"
  git rm --ignore-unmatch '*part-1'
  git commit --allow-empty --message Meddle
  git push
else
  git stash --include-untracked
fi
exit 0
