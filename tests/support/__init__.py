"""Real services to test with, and servers on loopback for them to talk to."""
