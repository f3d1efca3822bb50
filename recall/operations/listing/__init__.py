"""Lists, counts and totals documents, exactly and completely: `recall_list`."""
