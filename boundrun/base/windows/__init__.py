"""What `base/system.py` offers, on Windows."""
