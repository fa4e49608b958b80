"""The Django app: tables, services, jobs and the API."""
