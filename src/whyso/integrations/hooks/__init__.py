"""The hooks of Claude Code, Codex and Cursor. A prompt waits for them, so they import only the standard library."""
