"""One view a file, the canvas too. `base` is their interface, and `host` tiles them."""
