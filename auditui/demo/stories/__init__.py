"""What each agent of the demo does in its week."""
