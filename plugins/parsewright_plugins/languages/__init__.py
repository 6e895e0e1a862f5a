"""The tables of human languages. They are data only, and model-written."""
