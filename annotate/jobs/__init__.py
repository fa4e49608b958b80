"""Work that runs in a worker. The database holds each job's state; a message carries only its id."""
