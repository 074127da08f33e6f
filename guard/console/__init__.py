"""The browser door: Django templates and HTMX."""
