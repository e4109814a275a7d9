// Copilot CLI has no setting for a call's variables, but an extension may give its bash other flags. With these, bash
// names the start-up file, which is $0, and becomes the usual shell. -p keeps it from reading the user's BASH_ENV too.
const USUAL = ["--norc", "--noprofile"]
const HAND_OVER = `set +p; [ ! -r "$0" ] || export _BR_BASH_ENV="\${BASH_ENV-}" BASH_ENV="$0"; exec "$BASH" ${USUAL.join(" ")} "$@"`

const { joinSession } = await import("@github/copilot-sdk/extension")
const session = await joinSession()
if (process.platform !== "win32" && existsSync(STARTUP.BASH_ENV))
  await quietly(() => session.rpc.options.update({ shell: { processFlags: [...USUAL, "-pc", HAND_OVER, STARTUP.BASH_ENV] } }))()
