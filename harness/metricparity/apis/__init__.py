"""The form in which an adapter states what it knows of a library's API."""
