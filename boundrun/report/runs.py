"""A run as the report shows it."""

from dataclasses import dataclass


@dataclass
class Run:
    id: str
    command: str
    started: float
    status: str
    passed: bool
    duration: str
    summary: str
