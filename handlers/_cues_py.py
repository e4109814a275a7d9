CUES: dict[str, tuple[str, ...]] = {}
