"""One module for each screen. A page never imports another: it asks the app, with a message."""
