"""What lets a person work out a prediction: the equation, a nomogram and a points table."""
