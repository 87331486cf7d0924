"""A published model, from its coefficients as a person types or pastes them."""
