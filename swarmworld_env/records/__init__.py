"""What the engine's numbers mean: ids, texts, programs, evidence and provenance."""
