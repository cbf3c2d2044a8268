"""Each library version lives in its own environment, which uv builds on first use."""
