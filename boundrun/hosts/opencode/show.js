// Lets `boundrun show`, which only reads logs, run without approval. A shell that is denied outright stays so.
const SHOW = "boundrun show *"

const server = async () => ({
  config: async (config) => {
    const all = typeof config.permission === "string" ? { "*": config.permission } : (config.permission ?? {})
    const own = typeof all.bash === "string" ? { "*": all.bash } : all.bash
    if ((all.bash ?? all["*"]) !== "deny") config.permission = { ...all, bash: { ...own, [SHOW]: "allow" } }
  },
})

const setup = async ({ permission }) =>
  permission?.hook?.("evaluate", (request) => {
    const isShow = (command) => `${command} `.startsWith(SHOW.slice(0, -1))
    const isOnlyShow = request.action === "shell" && request.resources.length && request.resources.every(isShow)
    if (isOnlyShow && request.effect === "ask") request.effect = "allow"
  }).then(() => {})

export default { id: "boundrun-show", server, setup }
