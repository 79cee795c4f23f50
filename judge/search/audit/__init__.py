"""`judge audit`: which bugs the cases would miss."""
