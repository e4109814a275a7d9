"""The summary engine: bytes and rules in, text out. It knows no process, clock, file or tool.

chunks -> excerpt -> lines -> blocks -> causes -> page
"""
