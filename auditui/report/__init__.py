"""Shows a document as text. It works out no figure of its own."""
