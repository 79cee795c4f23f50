"""What one source says about itself."""
