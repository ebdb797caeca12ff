"""The spaCy components, which wrap the stages."""
