"""A governed copy of settled facts in a Hindsight server."""
