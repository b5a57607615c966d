"""What the window knows and what it is computing. Nothing here is a widget."""
