"""How full and how wasteful a context is: the status line, and the nudge that tells the agent."""
