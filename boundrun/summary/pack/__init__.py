"""Pieces and a budget in; the text out, with its gaps."""
