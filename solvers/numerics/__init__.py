"""Linear algebra and fast sums. They change the time taken and the digits kept, not the model."""
