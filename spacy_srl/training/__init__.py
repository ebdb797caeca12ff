"""Training methods that go beyond a gradient step."""
