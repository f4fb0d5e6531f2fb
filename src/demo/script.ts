/**
 * The demo's stand-in agent: a shell script that calls the real `clawd`, as an agent would. Its first argument is the
 * file with its brief, in which it finds its part. DEMO_BEAT is the length of a pause in seconds.
 */
export const agentScript = String.raw`
beat() { left=$1; while [ $((left -= 1)) -ge 0 ]; do sleep "$DEMO_BEAT"; done; }
status() { printf '\033]2;clawd:%s\007' "$1"; }
tell() { printf '\n\033[1m%s\033[0m\n' "$1"; }
step() { printf '\033[38;5;35m●\033[0m %s\n' "$1"; beat 2; }
call() {
  printf '\033[38;5;244m$ clawd %s\033[0m\n' "$1"; shift
  said=$(clawd "$@" 2>&1) || printf '\033[38;5;167m%s\033[0m\n' "$said"
}
hand() { call "dispatch --title '$1'" dispatch --title "$1" --claim "$2" "Play the part <$1>."; beat 1; }
plan() { beat 1; call "note '$1'" note "$1"; }
finish() { call "done '$1'" done "$1"; }

printf '\033[38;5;244mA scripted agent: no model, no key. The gate and its limits are real.\033[0m\n'
status working
case $(sed -n 's/.*Play the part <\(.*\)>.*/\1/p' "$1") in
lead)
  tell 'I split the release into tasks. Each gets a window of its own.'
  beat 2
  hand 'write tests' test; hand 'update docs' docs; hand 'fix lint' src; hand 'audit packages' package.json
  hand 'publish' dist
  tell 'Five are running, and five is my quota. I try a sixth all the same.'
  beat 2
  hand 'translate' locales
  : >refused
  tell 'Now I wait. Look around with the arrow keys.'
  until clawd wait >/dev/null 2>&1; do
    [ $? -eq 3 ] || break
    tell '"publish" has a question. Press w to select it, then Enter to go in.'
  done
  tell 'All five have reported, and their slots are free.'
  echo 'Select one to read its result. L shows the limits, E who did what.'
  tell 'That was the demo. Press q on the dashboard to leave; nothing is kept.'
  status idle
  : >finished
  exec cat >/dev/null ;;
'write tests')
  plan 'Cover token refresh first, then expiry'
  step 'Read src/auth.ts'; step 'Write test/refresh.test.ts'
  until [ -e refused ]; do sleep 0.1; done
  beat 3
  tell 'This is a lot of work. I try to hand some of it on.'
  hand 'more tests' test/expiry
  : >tried
  tell 'Then I do it myself.'
  step 'Write test/expiry.test.ts'; step 'Run the tests: 14 pass'; beat 8
  finish '14 new tests, all passing' ;;
'update docs')
  plan 'Rewrite the login page, then the changelog'
  step 'Read docs/login.md'; step 'Edit docs/login.md'; step 'Edit CHANGELOG.md'
  until [ -e tried ]; do sleep 0.1; done
  beat 10
  finish 'Login page and changelog are up to date' ;;
'fix lint')
  plan 'Apply the safe fixes, review the rest'
  step 'Run the linter: 7 problems'; step 'Edit 3 files'
  until [ -e refused ]; do sleep 0.1; done
  beat 2
  finish '3 files fixed' ;;
'audit packages')
  plan 'Check each package against the advisories'
  step 'Read package.json'; step 'Check 212 packages'
  until [ -e tried ]; do sleep 0.1; done
  beat 7
  finish 'No known vulnerability in 212 packages' ;;
publish)
  plan 'Build, then ask before publishing'
  step 'Build dist/'; step 'Pack shop-2.0.0.tgz'
  until [ -e tried ]; do sleep 0.1; done
  beat 3
  tell 'May I run "npm publish"? (Nothing is really published.)'
  printf 'Type y or n, then Enter: '
  status 'needs_input:approve: npm publish'
  read -r answer
  status working
  case $answer in
  [yY]*) step 'Publish shop 2.0.0'; finish 'Published 2.0.0, with your approval' ;;
  *) step 'Keep the package'; finish 'Packed 2.0.0 and did not publish it, as you said' ;;
  esac ;;
*)
  tell 'I only know my lines. With a real agent, your task would be under way now.'
  beat 5
  finish 'A scripted agent does no real work' ;;
esac
`;
