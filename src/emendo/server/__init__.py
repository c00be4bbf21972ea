"""The HTTP server: the web page, a JSON API, and LanguageTool's API."""
