"""An agent's shell call, or another tool's result, on its way to the model."""
