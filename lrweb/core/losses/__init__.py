"""What one row's score costs, given its outcome."""
