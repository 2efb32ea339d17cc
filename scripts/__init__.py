"""What `make` runs. None of it is installed with the product."""
