"""What each command does. These modules use the layers below, and never print or exit."""
