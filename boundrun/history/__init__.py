"""A project's failures over time. A thing is said only on evidence."""
