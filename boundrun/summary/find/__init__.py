"""Lines and handlers in; what each line is out."""
