"""What is on disk? The schema, all SQL, and the user's folder choices."""
