"""What costs tokens in transcripts and set-ups, and what boundrun saved."""
