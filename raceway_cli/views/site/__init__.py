"""A tournament or a season as static pages to publish."""
