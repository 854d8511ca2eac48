"""Facts from the shape of a note: its infoboxes, labelled lines, lists, tables and folders."""
