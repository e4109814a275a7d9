const shared = (globalThis[Symbol.for("boundrun.briefs")] ??= { created: new Set(), additions: new Map() })

const mayTouch = ({ tool, args }, { output, metadata }, directory) =>
  tool === "bash"
    ? isWorthTelling(args.command, output, metadata.truncated)
    : mayBeOn(tool === "read" ? "replace_rereads" : "replace_results", directory)

// Only the client knows all layers of its rules, so `rules` asks it. Throwing is how a plugin denies a call.
const guard = async (command, cwd, rules) => {
  if (!/boundrun|\bbr\b/.test(command)) return
  const judge = async () => ask({ hook_event_name: "tool.execute.before", cwd, input: { command, rules: await rules() } })
  const { denial } = (await quietly(judge)()) ?? {}
  if (denial) throw new Error(denial)
}

export const Boundrun = async ({ client, directory }) => {
  const tell = (event, input, output) => ask({ hook_event_name: event, cwd: directory, input, output })
  const hooks = {
    "shell.env": (input, output) => {
      if (input.sessionID) output.env.BOUNDRUN_CONVERSATION = input.sessionID
      if (input.callID && isFirstLook(output.env))
        Object.assign(output.env, startupVariables({ ...process.env, ...output.env }))
    },
    "tool.execute.after": async (input, output) => {
      if (handled.has(output) || !mayTouch(input, output, directory)) return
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
  const rulesOf = async (id) => {
    const asked = [client.app.agents(), client.session.get({ path: { id } }), client.session.messages({ path: { id }, query: { limit: 1 } })]
    const [agents, session, [last]] = (await Promise.all(asked)).map(({ data }) => data)
    return [...agents.find(({ name }) => name === last.info.agent).permission, ...(session.permission ?? [])]
  }
  return {
    ...Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, quietly(hook)])),
    "tool.execute.before": async (input, output) =>
      input?.tool === "bash" && guard(output?.args?.command, directory, () => rulesOf(input.sessionID)),
  }
}
