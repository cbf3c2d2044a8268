"""The shared stages of the reference. Each defines its conventions and implements them once."""
