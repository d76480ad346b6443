demo:
  cannot-write: "Cannot write the demo to {folder}: {cause}."
