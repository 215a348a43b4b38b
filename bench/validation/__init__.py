"""The parts of experiments.py: one module for each experiment, and what they share."""
