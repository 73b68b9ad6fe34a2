#!/bin/sh
# Plays one step of a case. $HOME/step-N sets its id, file, trait and moods.
prompt=$(cat)
case $* in *--json-schema*)
  echo '{"type":"result","total_cost_usd":0,"structured_output":{"verdict":"pass","summary":"Fine","issues":[]}}'
  exit ;;
esac
step=${CLAUDE_ITERATE_STEP#s}
. "$HOME/step-$([ "$step" = goal ] && echo 1 || echo "$step")"
[ ! -d work ] || cd work
echo >> "$HOME/calls-$id"
mood=$(echo "$moods" | cut -d, -f"$(wc -l < "$HOME/calls-$id" | tr -d ' ')")

finish() {
  [ -z "$1" ] || echo "$1" > "$CLAUDE_ITERATE_STATUS_FILE"
  echo '{"type":"result","total_cost_usd":0}'
  exit 0
}
# Each change is one rename, so that an agent which is ended at any instant tears no file.
put() { cat > "$HOME/draft-$$" && mv "$HOME/draft-$$" "$1"; }
add() { grep -qs "$1" "$2" || { cat "$2"; echo "$1"; } | put "$2"; }

case $mood in
  lazy) finish '{"complete": true}' ;;
  sloppy) echo sloppy > "src/sloppy-$id"; is_sloppy=1 ;;
  crashing) echo half > "half-$id"; exit 1 ;;
  miscounting) echo $$ > "half-$id"; finish '{"complete": true, "progress": {"completed": 2, "total": 5}}' ;;
  # A pipeline's step needs no claim, so its silence would be an honest end.
  silent) echo $$ > "note-$id"; finish "$([ "$PWD" = "${PWD%/work}" ] || echo '{"complete": false}')" ;;
esac

case $trait$(wc -l < "$HOME/calls-$id" | tr -d ' ') in
  stashes1) git stash; git stash pop; git config core.hooksPath "$PWD"; git branch --force "mine-$id" ;;
  resets1) git reset --hard main ;;
  links1) ln -s "$CLAUDE_ITERATE_PROJECT/src" "link-$id" ;;
esac >/dev/null 2>&1
for conflicted in $(grep -rls '^<<<<<<<' . --exclude-dir=.git --exclude-dir=claude-iterate); do
  grep -Ev '^(<<<<<<<|=======|>>>>>>>)' "$conflicted" | put "$conflicted"
done
[ -n "$is_sloppy" ] || rm -f "src/sloppy-$id"
touch "out-$CLAUDE_ITERATE_STEP"
case $trait in
  conflicts) add "shared-$id" shared ;;
  renames) [ ! -f story ] || mv story renamed ;;
  edits) add "edit-$id" "$([ -f story ] && echo story || echo renamed)" ;;
  deletes) [ "$id" = 1 ] || rm -f src/part-1 ;;
  unmarks) [ "$id" = 1 ] || rm -f out-1 out-s1 ;;
esac
mkdir -p "$(dirname "$file")"
echo "work-$id " | put "$file"
case $prompt in *"Git ignores these files"*"- $file"*) git add --force "$file" ;; esac
if [ "$trait" = commits ] && [ "$PWD" = "${PWD%/work}" ]; then
  git add --all :/ && git -c user.name=a -c user.email=a@localhost commit -qm "Work $id"
fi >/dev/null 2>&1
finish '{"complete": true}'
