// opencode 2 takes nothing but a default export with `setup`. Version 1 takes its `server`.
const setup = async ({ agent, location, session, shell, tool }) => {
  if (!tool?.hook) return // version 1 calls this too, with less
  const tell = (event, input, output) => ask({ hook_event_name: event, cwd: location.directory, input, output })
  // The shell's hook is not told whose command it has, and also runs for those that the user types.
  const calls = new Map()
  const hooks = {
    "execute.before": (call) => call.tool === "shell" && calls.set(call.id, call),
    "execute.after": async (call) => {
      calls.delete(call.id)
      const { input, result, sessionID } = call
      if (call.tool !== "shell" || call.status !== "completed" || !isFirstLook(call)) return
      if (!isWorthTelling(input.command, result.output.output, result.output.truncated)) return
      const { output: text } = await tell("tool.execute.after", { tool: "shell", sessionID, args: input }, result.output)
      // The status follows in a block of its own.
      if (typeof text === "string") result.content = [{ type: "text", text }, ...result.content.slice(1)]
    },
  }
  for (const [name, hook] of Object.entries(hooks)) await tool.hook(name, quietly(hook))
  const rulesOf = async (call) => {
    const [agents, own] = await Promise.all([agent.list(), session.get({ sessionID: call.sessionID })])
    return [...agents.data.find(({ id }) => id === call.agent).permissions, ...(own.permissions ?? [])]
  }
  await tool.hook("execute.before", async (call) => call?.tool === "shell" && guard(call.input?.command, location.directory, () => rulesOf(call)))
  const prepare = ({ command, env }) => {
    const asking = [...calls.values()].filter((call) => call.input.command === command)
    if (!asking.length || !isFirstLook(env)) return
    Object.assign(env, startupVariables(env))
    if (asking.length === 1) env.BOUNDRUN_CONVERSATION = asking[0].sessionID
  }
  await shell.hook("create.before", quietly(prepare))
  const compacting = (request) => isFirstLook(request) && tell("experimental.session.compacting", { sessionID: request.sessionID })
  await session.hook("compaction", quietly(compacting))
}

export default { id: `boundrun-${basename(dirname(LAUNCHER))}`, server: Boundrun, setup }
