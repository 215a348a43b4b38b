"""The parts of peers.py: its scenes, its contestants, and how their results are measured."""
