"""These stages give worlds their text and their proven questions, in every domain."""
