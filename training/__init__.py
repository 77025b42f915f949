"""Training the noticer: `make noticer`. It needs torch and onnx, and none of whyso's stores."""
