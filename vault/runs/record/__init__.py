"""What is stored about each run, and why it is in the state that it is."""
