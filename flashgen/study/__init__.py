"""The review history, the scheduler, the review queue and statistics, with no user interface."""
