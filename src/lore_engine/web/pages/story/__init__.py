"""The pages about books and campaigns."""
