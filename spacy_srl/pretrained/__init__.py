"""The catalogue of trained models, and a folder for each."""
