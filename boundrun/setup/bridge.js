import { execFile } from "node:child_process"
import { existsSync, readFileSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, join } from "node:path"

// The user's plugin and a project's may both be loaded, and share this so that all is done once.
const handled = (globalThis[Symbol.for("boundrun.handled")] ??= new WeakSet())
const isFirstLook = (thing) => !handled.has(thing) && handled.add(thing)

// A change in the host's formats must not stop it.
const quietly = (hook) => async (...given) => {
  try {
    return await hook(...given)
  } catch {}
}

// No reply, or no boundrun: all stays as it is.
const ask = (payload) =>
  new Promise((resolve, reject) => {
    const options = { timeout: 60000, maxBuffer: 1 << 24 }
    const child = execFile(LAUNCHER, [], options, (error, reply) => (error ? reject(error) : resolve(reply)))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))

// The variables that make a shell of this process read the start-up file, and keep the user's own for it.
const startupVariables = (users) => {
  if (!existsSync(STARTUP.BASH_ENV)) return {}
  const kept = Object.keys(STARTUP).map((name) => [`_BR_${name}`, users[name] ?? ""])
  return { ...Object.fromEntries(kept), ...STARTUP, _BR_CLIENT: String(process.pid) }
}

// These two spare most calls the start of Python. In doubt they say yes, and boundrun decides.
const isWorthTelling = (command, output, isCut) => {
  if (/^\s*(BOUNDRUN=off|boundrun|br)\s/.test(command)) return false
  if (isCut || /\$\(|`/.test(command)) return true
  const isFiltered = /\|\s*(tail|head|grep)\b[^;&|\n]*$/.test(command) // the start-up file has seen to it
  if (isFiltered && Buffer.byteLength(output) <= SHORT_BYTES) return false
  const commands = command.replace(/[<>]&|&>/g, ">").split(/[;&|()\n]/).map((one) => one.trim())
  return commands.some((one) => one && !QUIET.some((name) => `${one} `.startsWith(`${name} `)))
}

const mayBeOn = (setting, folder) => {
  const { BOUNDRUN_HOME, XDG_CONFIG_HOME } = process.env
  const configs = [XDG_CONFIG_HOME, join(homedir(), ".config")].filter(Boolean).map((one) => join(one, "boundrun"))
  const files = [...configs, BOUNDRUN_HOME?.replace(/^~(?=\/)/, homedir())].filter(Boolean).map((one) => join(one, "config.toml"))
  for (let below; folder !== below; [below, folder] = [folder, dirname(folder)]) files.push(join(folder, PROJECT_FILE))
  const given = Object.entries(process.env).map(([name, value]) => (name.startsWith("BOUNDRUN_") ? `${name}=${value}` : ""))
  const saved = files.filter((file) => existsSync(file) && statSync(file).isFile()).map((file) => readFileSync(file, "utf8"))
  const turnsOn = new RegExp(`^[^#\\n]*${setting.replace("_", "[-_]")}\\W*=\\W*(1|true|yes|on)`, "im")
  return [...given, ...saved].some((text) => turnsOn.test(text))
}
