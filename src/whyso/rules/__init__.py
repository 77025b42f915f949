"""Pure functions that decide things. The clock is an argument."""
