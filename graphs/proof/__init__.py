"""These modules prove a question from the published records alone, and measure its shortcuts."""
