"""Small tables that come with the product."""
