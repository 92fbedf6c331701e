"""What every layer shares: errors, names, quantities, connectivity and safe file access."""
