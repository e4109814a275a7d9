"""The agents' clients: one package a host, with its set-up, its hooks and its transcripts."""
