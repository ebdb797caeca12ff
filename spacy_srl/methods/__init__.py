"""The two published methods, each with its own layers, features and learner."""
