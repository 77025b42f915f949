"""Facts proposed by a chat model through graphiti-core, checked and committed by whyso."""
