"""What each report says, as blocks."""
