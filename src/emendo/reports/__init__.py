"""Report formats for suggestions and corrections."""
