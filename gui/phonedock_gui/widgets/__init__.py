"""The few parts that every page is built from. All of them show text as plain text."""
