"""Training a model on what agents have done: the corpus, the trainers and the register."""
