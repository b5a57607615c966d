"""The public Python interface. Its names are imported from `marginlab` itself."""
