"""Runs the real agents against a scripted model, and checks each measured fix against what they then send."""
