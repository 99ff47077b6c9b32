"""What one version of one source file defines and states, and how two versions differ. Nothing here does I/O."""
