"""The declarative queries of templates."""
