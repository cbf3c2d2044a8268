"""The vocabulary that every layer shares: inputs, conventions, definitions and values."""
