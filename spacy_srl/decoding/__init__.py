"""From scores to structures. Arrays only."""
