import { execFile } from "node:child_process"
import { existsSync } from "node:fs"

// The user's plugin and a project's may both be loaded, and share these so that all is done once.
const shared = (globalThis[Symbol.for("boundrun.shared")] ??= {
  handled: new WeakSet(),
  created: new Set(),
  additions: new Map(),
})

const isFirstLook = (thing) => !shared.handled.has(thing) && shared.handled.add(thing)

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

export const Boundrun = async ({ directory }) => {
  const tell = (event, input, output) => ask({ hook_event_name: event, cwd: directory, input, output })
  const hooks = {
    "shell.env": (input, output) => {
      if (input.sessionID) output.env.BOUNDRUN_CONVERSATION = input.sessionID
      if (!input.callID || !isFirstLook(output.env) || !existsSync(STARTUP.BASH_ENV)) return
      for (const [name, ours] of Object.entries(STARTUP)) {
        output.env[`_BR_${name}`] = output.env[name] ?? process.env[name] ?? ""
        output.env[name] = ours
      }
    },
    "tool.execute.after": async (input, output) => {
      if (shared.handled.has(output)) return
      const reply = await tell("tool.execute.after", input, output)
      if (typeof reply.output === "string" && isFirstLook(output)) output.output = reply.output
      if (Array.isArray(reply.content) && isFirstLook(output)) output.content = reply.content // an MCP server's
    },
    "experimental.session.compacting": async (input, output) => {
      if (isFirstLook(output)) await tell("experimental.session.compacting", input)
    },
    event: async ({ event }) => {
      const { sessionID, info } = event.properties
      if (event.type === "session.created" && !info.parentID) shared.created.add(info.id)
      if (event.type === "session.idle" && isFirstLook(event)) await tell(event.type, { sessionID })
    },
    // Runs before each call to the model, and stores nothing. The text is kept, so that the prompt's cache holds.
    "experimental.chat.messages.transform": async (_, output) => {
      const summary = output.messages.findLast(({ info }) => info.summary === true && !info.error)
      const { info, parts } = summary ?? output.messages[0]
      const { id: messageID, sessionID } = info
      if (!(summary || shared.created.has(sessionID)) || !isFirstLook(output)) return
      if (!shared.additions.has(messageID))
        shared.additions.set(messageID, tell(summary ? "session.compacted" : "session.created", { sessionID }))
      const { context: text } = await shared.additions.get(messageID)
      if (text) parts.push({ id: `prt_boundrun_${messageID}`, sessionID, messageID, type: "text", text, synthetic: true })
    },
  }
  // A change in opencode's formats must not stop it.
  const quietly = (hook) => (input, output) => Promise.resolve().then(() => hook(input, output)).catch(() => {})
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, quietly(hook)]))
}
