"""The Panel views: wiring only."""
