"""Making the changes of a fix, and taking them back."""
