"""The jobs that tend the graph, and the ledger that they learn from."""
