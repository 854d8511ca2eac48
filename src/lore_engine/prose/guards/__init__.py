"""The checks that hold each part of a candidate against the text: its names, its dates and its value."""
