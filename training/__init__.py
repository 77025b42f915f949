"""Training the noticer: `make noticer`. It needs torch and onnx, and nothing of whyso's but the default embedder."""
