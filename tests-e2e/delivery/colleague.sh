#!/bin/sh
# A user who goes on working in the repository. $1 is an act, and $2 its number. The act "state" prints
# all that is theirs.
set -e
git() { command git -c user.name=user -c user.email=user@localhost "$@"; }
export GIT_AUTHOR_DATE='2020-01-01 00:00Z' GIT_COMMITTER_DATE='2020-01-01 00:00Z'
case $1 in
  stash) echo "$2" >> story; git stash --quiet ;;
  pop) git stash pop --quiet || git reset --hard --quiet ;;
  stage) echo "$2" > "staged-$2"; git add "staged-$2"; echo "$2" > "untracked-$2" ;;
  switch) git switch --quiet --create "topic-$2"; git commit --quiet --allow-empty --message "Topic $2" ;;
  rebase) git rebase --quiet --autostash --force-rebase --keep-empty --root ;;
  clean) git clean --quiet -fd ;;
  # Git's gc gives up if a worktree is removed while it reads them.
  gc) git gc --quiet || git gc --quiet || git gc --quiet ;;
  config) git config "user.act$2" yes ;;
  state)
    git stash list --format='%H %gs'
    git for-each-ref --format='%(refname) %(objectname)' | grep -v claude-iterate
    git symbolic-ref HEAD
    git config --local --list
    git ls-files --stage -v
    ls .git/hooks
    find . -name .git -prune -o -name claude-iterate -prune -o -type f -exec cksum {} + | sort
    ;;
esac
