"""The part of Results that says how well the model predicts new rows."""
