"""Each module has one `command`. The underscore lets `import` and `list` be module names."""
