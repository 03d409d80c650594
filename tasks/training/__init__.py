"""This package holds training recipes on TRL and PEFT. Those need torch, an extra, so are imported on use."""
