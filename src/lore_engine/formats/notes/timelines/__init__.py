"""Dates that notes give in passing: in timelines, in headings, and as a key such as `date`."""
