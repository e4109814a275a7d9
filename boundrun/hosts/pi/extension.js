// pi has no hook for one call's variables, so they are the process's own while a call runs.
const running = (globalThis[Symbol.for("boundrun.running")] ??= { calls: new Set(), before: {} })

// What a script of the model's calls is read by that script.
const goesToTheModel = (call) => call.toolName === "bash" && !call.parentToolCallId

const tell = (event, { cwd, sessionManager }, facts) =>
  ask({ hook_event_name: event, session_id: sessionManager.getSessionId(), cwd, ...facts })

const begin = (call, { sessionManager }) => {
  if (!goesToTheModel(call)) return
  if (!running.calls.size) {
    const ours = { ...startupVariables(process.env), BOUNDRUN_CONVERSATION: sessionManager.getSessionId() }
    running.before = Object.fromEntries(Object.keys(ours).map((name) => [name, process.env[name]]))
    Object.assign(process.env, ours)
  }
  running.calls.add(call.toolCallId)
}

const end = (call) => {
  if (!running.calls.delete(call.toolCallId) || running.calls.size) return
  for (const [name, value] of Object.entries(running.before)) {
    if (value === undefined) delete process.env[name]
    else process.env[name] = value
  }
}

// There is no structured result after a timeout, or once another extension has put in a text of its own.
const replace = async (call, context) => {
  const { input, content, details, structuredContent: result } = call
  if (!goesToTheModel(call) || !result || !isFirstLook(result)) return
  if (!isWorthTelling(input.command, result.output, details?.truncation)) return
  const { text } = await tell("tool_result", context, { command: input.command, result })
  if (typeof text === "string") return { content: [{ type: "text", text }, ...content.slice(1)], structuredContent: result }
}

const forget = async (event, context) => {
  if (isFirstLook(event)) await tell(event.type, context)
}

export default (pi) => {
  const hooks = { tool_call: begin, tool_result: replace, tool_execution_end: end, session_compact: forget, session_tree: forget }
  for (const [event, hook] of Object.entries(hooks)) pi.on(event, quietly(hook))
}
